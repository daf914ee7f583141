import { createHmac } from "node:crypto";
import { deriveKey, sha256 } from "@/lib/platform/secrets";

/** What a browser is given when it signs in. It opens nothing: it only has its attempts counted apart from strangers'. */
export function browserMark(email: string): string {
  return createHmac("sha256", deriveKey("sessions")).update(`known browser of ${email}`).digest("base64url");
}

export function isKnownBrowser(email: string, mark: string): boolean {
  return sha256(mark) === sha256(browserMark(email));
}
