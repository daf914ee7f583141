import { singleton } from "@/lib/base/singleton";
import { clip } from "@/lib/base/text";

const MASK = "[masked]";
const API_TOKEN = /reins_[\w-]{43}/g;

/** Shorter values are placeholders such as "ollama", and masking them would garble ordinary text. */
const SHORTEST_SECRET = 8;

/** Longest first, so that a secret which holds another is masked whole. */
const known = singleton<string[]>("known-secrets", () => []);

export function rememberSecret(secret: string): void {
  if (secret.length < SHORTEST_SECRET || known.includes(secret)) {
    return;
  }
  known.push(...new Set([secret, JSON.stringify(secret).slice(1, -1)]));
  known.sort((a, b) => b.length - a.length);
}

export function maskSecrets(text: string): string {
  return known.reduce((masked, secret) => masked.replaceAll(secret, MASK), text).replace(API_TOKEN, MASK);
}

/** Masks before it clips, since half a secret would escape the mask. */
export function maskedClip(text: string, maxChars: number): string {
  return clip(maskSecrets(text), maxChars);
}

/** Masks each string on its own, so that no secret can break the JSON around it. */
export function maskedJson(value: unknown): string {
  return JSON.stringify(value, (_key, part: unknown) => (typeof part === "string" ? maskSecrets(part) : part));
}
