/** Counts a run's working time across executors, and aborts its signal when the limit is reached. */
export class WorkClock {
  readonly #expiry = new AbortController();
  readonly #limitMs: number;
  readonly #reason: Error;
  #bankedMs: number;
  #since: number | null = null;
  #timer: NodeJS.Timeout | undefined;

  constructor(workedMs: number, limitMs: number, reason: Error) {
    this.#bankedMs = workedMs;
    this.#limitMs = limitMs;
    this.#reason = reason;
  }

  get signal(): AbortSignal {
    return this.#expiry.signal;
  }

  get workedMs(): number {
    return Math.round(this.#bankedMs + (this.#since === null ? 0 : performance.now() - this.#since));
  }

  start(): void {
    const leftMs = this.#limitMs - this.#bankedMs;
    if (leftMs <= 0) {
      this.#expiry.abort(this.#reason);
      return;
    }
    this.#since = performance.now();
    this.#timer = setTimeout(() => this.#expiry.abort(this.#reason), leftMs);
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#bankedMs = this.workedMs;
    this.#since = null;
  }

  /** For a wait that is not the agent's doing. */
  async without<Result>(wait: () => Promise<Result>): Promise<Result> {
    this.stop();
    try {
      return await wait();
    } finally {
      this.start();
    }
  }
}
