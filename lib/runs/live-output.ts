import { publishOutput } from "@/lib/platform/events/bus";
import { maskSecrets } from "@/lib/platform/masking";

const INTERVAL_MS = 100;
const REPEAT_MS = 1000;
const SHOWN_CHARS = 4000;

/** Shows listeners what a run is writing, a few times a second, without touching the database. */
export class LiveOutput {
  readonly #stream: string;
  readonly #runId: string;
  #latest = "";
  #shown = "";
  #timer: NodeJS.Timeout | undefined;
  #repeat: NodeJS.Timeout | undefined;

  constructor(stream: string, runId: string) {
    this.#stream = stream;
    this.#runId = runId;
  }

  readonly show = (text: string): void => {
    this.#latest = text;
    this.#timer ??= setTimeout(() => this.#publish(), INTERVAL_MS);
  };

  clear(): void {
    clearTimeout(this.#timer);
    this.#latest = "";
    this.#publish();
  }

  #publish(): void {
    this.#timer = undefined;
    const masked = maskSecrets(this.#latest.slice(-2 * SHOWN_CHARS)).slice(-SHOWN_CHARS);
    // The last word may be the first half of a secret.
    const text = masked.slice(0, Math.max(masked.lastIndexOf(" "), masked.lastIndexOf("\n")) + 1);
    if (text !== this.#shown) {
      this.#shown = text;
      this.#send();
    }
  }

  /** Nothing stores the text, so it is repeated for a page that opens while the run is quiet. */
  #send(): void {
    publishOutput({ kind: "output", stream: this.#stream, run_id: this.#runId, text: this.#shown });
    clearTimeout(this.#repeat);
    if (this.#shown !== "") {
      this.#repeat = setTimeout(() => this.#send(), REPEAT_MS).unref();
    }
  }
}
