import { ECDH } from "node:crypto";
import { z } from "zod";
import type { Actor } from "@/lib/access/actor";
import { actorOf } from "@/lib/access/users";
import { found, ReinsError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { limits } from "@/lib/base/limits";
import type { Reader } from "@/lib/platform/db/connection";
import { readSetting, writeSetting } from "@/lib/platform/db/stored";
import { type Tx, transact } from "@/lib/platform/db/transact";
import { recordChange } from "@/lib/platform/events/log";
import { seal, sha256 } from "@/lib/platform/secrets";
import type { Recipient, User } from "@/prisma/generated/client";
import { waitsFor } from "../approvers";
import { readInbox } from "../read-inbox";
import type { Need } from "../schema";
import { keyOf } from "./choose";
import type { NewDevice, SettingsEdit } from "./schema";

export const SLACK = "slack";

const PRIVATE_HOSTS = "notifications.allow_private_host";

export async function allowsPrivateHost(reader: Reader): Promise<boolean> {
  return (await readSetting(reader, PRIVATE_HOSTS, z.boolean())) ?? false;
}

/** Slack, which has no person, hears of everyone's. */
export function needsOf(user: User | null, needs: Need[]): Need[] {
  if (user === null) {
    return needs;
  }
  const person = actorOf(user, "web");
  return user.removedAt ? [] : needs.filter((need) => waitsFor(person, need));
}

export async function loadDevice(reader: Reader, actor: Actor, id: string): Promise<Recipient> {
  return found(await reader.recipient.findFirst({ where: { id, userId: actor.id } }), "device", id);
}

async function requireHttps(tx: Tx, field: string, url: string): Promise<void> {
  if (new URL(url).protocol !== "https:" && !(await allowsPrivateHost(tx))) {
    throw new ReinsError("invalid_input", `${field}: Give an https URL, or have an admin set allow_private_host.`);
  }
}

function requireOnCurve(key: string): void {
  try {
    ECDH.convertKey(key, "prime256v1", "base64url");
  } catch {
    throw new ReinsError("invalid_input", "keys.p256dh: This is no P-256 public key. Give the browser's own.");
  }
}

/** What waits already is in plain sight, so a new recipient hears only of what comes later. A countdown cannot wait. */
function backlogOf(needs: Need[]): string {
  return JSON.stringify(needs.filter(({ kind }) => kind !== "countdown").map(keyOf));
}

/** A browser has one endpoint, which belongs to whoever last turned notifications on in it. */
export async function addDevice(actor: Actor, { name, ...address }: NewDevice): Promise<Recipient> {
  requireOnCurve(address.keys.p256dh);
  const told = backlogOf((await readInbox()).filter((need) => waitsFor(actor, need)));
  const fingerprint = sha256(address.endpoint);
  const id = newId("device");
  return transact(async (tx) => {
    await requireHttps(tx, "endpoint", address.endpoint);
    await tx.recipient.deleteMany({ where: { fingerprint } });
    if ((await tx.recipient.count({ where: { userId: actor.id } })) >= limits.devicesPerPerson) {
      throw new ReinsError("conflict", `You have the limit of ${limits.devicesPerPerson} devices. Remove one first.`);
    }
    recordChange(tx, actor, { kind: "device", id, action: "created" });
    return tx.recipient.create({
      data: { id, userId: actor.id, name, fingerprint, told, address: seal(JSON.stringify(address)) },
    });
  });
}

export function removeDevice(actor: Actor, id: string): Promise<Recipient> {
  return transact(async (tx) => {
    await loadDevice(tx, actor, id);
    recordChange(tx, actor, { kind: "device", id, action: "removed" });
    return tx.recipient.delete({ where: { id } });
  });
}

export async function editSettings(actor: Actor, { slack_url, allow_private_host }: SettingsEdit): Promise<void> {
  const told = backlogOf(await readInbox());
  await transact(async (tx) => {
    if (allow_private_host !== undefined) {
      await writeSetting(tx, PRIVATE_HOSTS, allow_private_host);
    }
    if (slack_url !== undefined) {
      await tx.recipient.deleteMany({ where: { id: SLACK } });
    }
    if (slack_url) {
      await requireHttps(tx, "slack_url", slack_url);
      const address = seal(JSON.stringify({ endpoint: slack_url }));
      await tx.recipient.create({
        data: { id: SLACK, name: new URL(slack_url).host, fingerprint: SLACK, told, address },
      });
    }
    recordChange(tx, actor, { kind: "notifications", id: "settings", action: "updated" });
  });
}
