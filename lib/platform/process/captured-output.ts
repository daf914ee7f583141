import { clip } from "@/lib/base/text";
import { maskSecrets } from "../masking";

/** Of each end. Well above what is shown, since escape codes and the margin come out of it. */
const KEPT_CHARS = 128 * 1024;

/** A cut may split a secret, and half a secret is not masked. So this much is dropped beside each cut. */
const MARGIN_CHARS = 16 * 1024;

const LATEST_CHARS = 4000;
const CUT_NOTE_CHARS = 50;

/** The CSI, OSC and plain escapes of ECMA-48. Node's stripVTControlCharacters takes quadratic time on some output. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: escape codes are made of them.
const ESCAPE_CODE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(?:\x07|\x1b\\)|[ -/]*[0-~])/g;

/** Holds both ends of a command's output in bounded memory. It cleans on the way out, so chunk borders do not matter. */
export class CapturedOutput {
  private head = "";
  private tail = "";
  private dropped = 0;

  append(chunk: string): void {
    const room = KEPT_CHARS - this.head.length;
    this.head += chunk.slice(0, room);
    this.tail += chunk.slice(room);
    if (this.tail.length > 2 * KEPT_CHARS) {
      this.dropped += this.tail.length - KEPT_CHARS;
      this.tail = this.tail.slice(-KEPT_CHARS);
    }
  }

  /** The last whole lines. An unfinished one may end in the first half of a secret. */
  latest(): string {
    const text = this.dropped === 0 ? clean(this.head + this.tail) : clean(this.tail).slice(MARGIN_CHARS);
    const end = Math.max(text.lastIndexOf("\n"), text.lastIndexOf("\r")) + 1;
    return text.slice(Math.max(0, end - LATEST_CHARS), end).toWellFormed();
  }

  text(maxChars: number): string {
    const room = maxChars - CUT_NOTE_CHARS;
    if (this.dropped === 0) {
      const whole = clean(this.head + this.tail);
      return whole.length <= maxChars ? whole : clip(whole, room);
    }
    const half = Math.floor(room / 2);
    const head = clean(this.head).slice(0, -MARGIN_CHARS).slice(0, half);
    const tail = clean(this.tail).slice(MARGIN_CHARS).slice(-half);
    const leftOut = this.head.length + this.dropped + this.tail.length - head.length - tail.length;
    return `${head}\n[${leftOut} characters left out]\n${tail}`.toWellFormed();
  }
}

/** Masks twice: a colour code can stand inside a secret, and a broken one can swallow a secret's first letter. */
function clean(text: string): string {
  return maskSecrets(maskSecrets(text).replace(ESCAPE_CODE, ""));
}
