import { limits } from "@/lib/base/limits";
import { clip } from "@/lib/base/text";
import { maskSecrets } from "@/lib/platform/masking";

/** Text that is fit to sign. It is masked before it is clipped, since half a secret would escape the mask. */
export function excerpt(text: string, maxChars: number = limits.proofTextChars): string {
  return clip(maskSecrets(text), maxChars);
}
