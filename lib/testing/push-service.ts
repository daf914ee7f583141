// A push service and a browser in one, on loopback. It is written from RFC 8291, 8188 and 8292, and shares no code with the sender.
import { createDecipheriv, createECDH, createPublicKey, type ECDH, hkdfSync, randomBytes, verify } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import { buffer } from "node:stream/consumers";
import { z } from "zod";
import { serveOnLoopback } from "./loopback";

const payload = z.object({
  title: z.string(),
  body: z.string(),
  url: z.string(),
  tag: z.string(),
  urgent: z.boolean(),
});
const claims = z.object({ aud: z.string(), exp: z.number(), sub: z.string() });

type Received = { headers: IncomingHttpHeaders; body: Buffer };

export type PushService = {
  subscription: { endpoint: string; keys: { p256dh: string; auth: string } };
  requests: Received[];
  /** Answers to give in turn, before it goes back to 201. */
  statuses: (number | Promise<number>)[];
  messages(): z.infer<typeof payload>[];
  close(): Promise<void>;
};

function derive(secret: Buffer, salt: Buffer, info: Buffer | string, bytes: number): Buffer {
  return Buffer.from(hkdfSync("sha256", secret, salt, info, bytes));
}

function decrypt(body: Buffer, browser: ECDH, auth: Buffer): string {
  const salt = body.subarray(0, 16);
  const senderKey = body.subarray(21, 21 + body.readUInt8(20));
  const record = body.subarray(21 + senderKey.length);
  const info = Buffer.concat([Buffer.from("WebPush: info\0"), browser.getPublicKey(), senderKey]);
  const material = derive(browser.computeSecret(senderKey), auth, info, 32);
  const key = derive(material, salt, "Content-Encoding: aes128gcm\0", 16);
  const decipher = createDecipheriv("aes-128-gcm", key, derive(material, salt, "Content-Encoding: nonce\0", 12));
  decipher.setAuthTag(record.subarray(-16));
  const padded = Buffer.concat([decipher.update(record.subarray(0, -16)), decipher.final()]);
  return padded.subarray(0, padded.lastIndexOf(2)).toString();
}

/** What a request's VAPID token claims, or null unless `publicKey` is the one that it names and was signed with. */
export function vapidClaims({ headers }: Received, publicKey: string): z.infer<typeof claims> | null {
  const [, head, body = "", signature = "", named] =
    /^vapid t=([\w-]+)\.([\w-]+)\.([\w-]+), k=([\w-]+)$/.exec(headers.authorization ?? "") ?? [];
  const point = Buffer.from(publicKey, "base64url");
  const [x, y] = [point.toString("base64url", 1, 33), point.toString("base64url", 33)];
  const key = createPublicKey({ format: "jwk", key: { kty: "EC", crv: "P-256", x, y } });
  const signed = Buffer.from(`${head}.${body}`);
  const isGood = verify("sha256", signed, { key, dsaEncoding: "ieee-p1363" }, Buffer.from(signature, "base64url"));
  return isGood && named === publicKey ? claims.parse(JSON.parse(Buffer.from(body, "base64url").toString())) : null;
}

export async function startPushService(): Promise<PushService> {
  const browser = createECDH("prime256v1");
  const auth = randomBytes(16);
  const keys = { p256dh: browser.generateKeys("base64url"), auth: auth.toString("base64url") };
  const requests: Received[] = [];
  const statuses: (number | Promise<number>)[] = [];
  const { url, close } = await serveOnLoopback(async (request, response) => {
    requests.push({ headers: request.headers, body: await buffer(request) });
    response.writeHead((await statuses.shift()) ?? 201).end();
  });
  return {
    subscription: { endpoint: `${url}/push/${randomBytes(8).toString("hex")}`, keys },
    requests,
    statuses,
    messages: () => requests.map(({ body }) => payload.parse(JSON.parse(decrypt(body, browser, auth)))),
    close,
  };
}
