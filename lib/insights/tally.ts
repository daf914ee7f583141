import { toMicros, toUsd } from "@/lib/base/money";
import type { FailureCause, Figures, Ratio } from "./schema";

/** One thing that happened, and counts for each group that had a hand in it. */
export type Fact =
  | { kind: "run"; usd: number | null; scripted: boolean }
  | { kind: "failure"; cause: FailureCause }
  | { kind: "verdict"; accepted: boolean; first: boolean }
  | { kind: "landing"; reverted: boolean }
  | { kind: "wait"; ms: number };

class Share {
  #count = 0;
  #of = 0;

  add(holds: boolean): void {
    this.#count += Number(holds);
    this.#of += 1;
  }

  ratio(): Ratio {
    return { count: this.#count, of: this.#of, rate: this.#of === 0 ? null : this.#count / this.#of };
  }
}

function median(values: number[]): number | null {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  const [low, high] = [sorted[Math.floor(middle)], sorted[Math.ceil(middle)]];
  return low === undefined || high === undefined ? null : (low + high) / 2;
}

/** The running totals of one group, one day, or the whole period. */
export class Tally {
  #runs = 0;
  #scriptedRuns = 0;
  #unknownRuns = 0;
  #micros = 0n;
  readonly #acceptance = new Share();
  readonly #firstPass = new Share();
  readonly #reverts = new Share();
  readonly #waits: number[] = [];
  readonly #failures = new Map<FailureCause, number>();

  add(fact: Fact): void {
    switch (fact.kind) {
      case "run":
        this.#runs += 1;
        this.#scriptedRuns += Number(fact.scripted);
        this.#unknownRuns += Number(fact.usd === null);
        this.#micros += toMicros(fact.usd ?? 0);
        break;
      case "failure":
        this.#failures.set(fact.cause, (this.#failures.get(fact.cause) ?? 0) + 1);
        break;
      case "verdict":
        this.#acceptance.add(fact.accepted);
        if (fact.first) {
          this.#firstPass.add(fact.accepted);
        }
        break;
      case "landing":
        this.#reverts.add(fact.reverted);
        break;
      case "wait":
        this.#waits.push(fact.ms);
        break;
    }
  }

  figures(): Figures {
    const reverts = this.#reverts.ratio();
    const landed = reverts.of;
    const spent = this.#unknownRuns > 0 ? null : toUsd(this.#micros);
    const waits = this.#waits;
    return {
      runs: this.#runs,
      scripted_runs: this.#scriptedRuns,
      acceptance: this.#acceptance.ratio(),
      first_pass: this.#firstPass.ratio(),
      landed,
      reverts,
      spent_usd: spent,
      unknown_cost_runs: this.#unknownRuns,
      // Work that lands in the period may have been done before it, and then its cost is not known to be nothing.
      cost_per_landed_usd: spent === null || landed === 0 || this.#runs === 0 ? null : spent / landed,
      waits: { count: waits.length, median_ms: median(waits), total_ms: waits.reduce((sum, ms) => sum + ms, 0) },
      failures: [...this.#failures].map(([cause, count]) => ({ cause, count })).sort((a, b) => b.count - a.count),
    };
  }
}
