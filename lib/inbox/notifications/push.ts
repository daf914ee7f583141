import { generateRequestDetails, generateVAPIDKeys, type VapidKeys } from "web-push";
import { z } from "zod";
import { config } from "@/lib/platform/config";
import { db, type Reader } from "@/lib/platform/db/connection";
import { fromJson, readSetting, writeSetting } from "@/lib/platform/db/stored";
import { transact } from "@/lib/platform/db/transact";
import { canUnseal, seal, unseal } from "@/lib/platform/secrets";
import type { Line, Message } from "./message";
import { pushAddress } from "./schema";

export type Post = { url: string; headers: Record<string, string>; body: BodyInit };

const SETTING = "vapid";
const KEPT_SECONDS = 24 * 3600;

const keyPair = z.object({ publicKey: z.string(), privateKey: z.string() });

async function storedKeys(reader: Reader): Promise<string | undefined> {
  const sealed = await readSetting(reader, SETTING, z.string());
  return sealed && canUnseal(sealed) ? sealed : undefined;
}

/** Made once, since every subscription is bound to them, and again if they no longer decrypt: nobody can enter them. */
export async function vapidKeys(): Promise<VapidKeys> {
  const sealed =
    (await storedKeys(db())) ??
    (await transact(async (tx) => {
      const keys = (await storedKeys(tx)) ?? seal(JSON.stringify(generateVAPIDKeys()));
      await writeSetting(tx, SETTING, keys);
      return keys;
    }));
  return fromJson(keyPair, unseal(sealed));
}

function summaryOf({ heading, lines, count }: Message): Line {
  const [first] = lines;
  return first && count === 1 ? first : { title: heading, body: lines.map(({ title }) => title).join("\n"), url: "/" };
}

/** public/sw.js reads the payload. A device shows one notification for each `tag`, so a repeat is never seen. */
export async function pushPost(address: string, message: Message, tag: string): Promise<Post> {
  const { publicUrl } = config();
  // A sender must name itself by an https or a mailto address.
  const subject = publicUrl?.startsWith("https:") ? publicUrl : "https://reins.invalid";
  const payload = JSON.stringify({ ...summaryOf(message), tag, urgent: message.urgent });
  const { endpoint, headers, body } = generateRequestDetails(fromJson(pushAddress, address), payload, {
    vapidDetails: { subject, ...(await vapidKeys()) },
    TTL: KEPT_SECONDS,
    urgency: message.urgent ? "high" : "normal",
  });
  return { url: endpoint, headers, body: new Uint8Array(body) };
}
