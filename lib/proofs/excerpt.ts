import { limits } from "@/lib/base/limits";
import { maskedClip } from "@/lib/platform/masking";

/** Text that is fit to sign. */
export function excerpt(text: string, maxChars: number = limits.proofTextChars): string {
  return maskedClip(text, maxChars);
}
