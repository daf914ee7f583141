import { z } from "zod";
import { toMicros, toUsd } from "@/lib/base/money";
import { median } from "./median";
import { type FailureCause, type Figures, failureCause, type Ratio } from "./schema";

/** One thing that happened, and counts for each group that had a hand in it. */
export type Fact =
  | { kind: "run"; usd: number | null; scripted: boolean }
  | { kind: "failure"; cause: FailureCause }
  | { kind: "verdict"; accepted: boolean; first: boolean }
  | { kind: "landing"; reverted: boolean }
  | { kind: "wait"; ms: number };

const measure = z.enum([
  "runs",
  "scriptedRuns",
  "unknownRuns",
  "micros",
  "judged",
  "accepted",
  "judgedFirst",
  "acceptedFirst",
  "landed",
  "reverted",
  ...failureCause.options,
]);

/** A tally as it is stored. A median cannot be made of medians, so each wait is kept. */
export const counts = z.object({ sums: z.array(z.tuple([measure, z.number()])), waits: z.array(z.number()) });

type Measure = z.infer<typeof measure>;
export type Counts = z.infer<typeof counts>;

/** The running totals of one group, one day, or the whole period. */
export class Tally {
  readonly #sums = new Map<Measure, number>();
  readonly #waits: number[] = [];

  add(fact: Fact): void {
    switch (fact.kind) {
      case "run":
        this.#raise("runs", 1);
        this.#raise("scriptedRuns", Number(fact.scripted));
        this.#raise("unknownRuns", Number(fact.usd === null));
        this.#raise("micros", Number(toMicros(fact.usd ?? 0)));
        break;
      case "failure":
        this.#raise(fact.cause, 1);
        break;
      case "verdict":
        this.#raise("judged", 1);
        this.#raise("accepted", Number(fact.accepted));
        this.#raise("judgedFirst", Number(fact.first));
        this.#raise("acceptedFirst", Number(fact.first && fact.accepted));
        break;
      case "landing":
        this.#raise("landed", 1);
        this.#raise("reverted", Number(fact.reverted));
        break;
      case "wait":
        this.#waits.push(fact.ms);
        break;
    }
  }

  merge({ sums, waits }: Counts): void {
    for (const [name, amount] of sums) {
      this.#raise(name, amount);
    }
    for (const ms of waits) {
      this.#waits.push(ms);
    }
  }

  counts(): Counts {
    return { sums: [...this.#sums], waits: this.#waits };
  }

  figures(): Figures {
    const [runs, unknownRuns, landed] = [this.#sum("runs"), this.#sum("unknownRuns"), this.#sum("landed")];
    const spent = unknownRuns > 0 ? null : toUsd(BigInt(this.#sum("micros")));
    const waits = this.#waits;
    return {
      runs,
      scripted_runs: this.#sum("scriptedRuns"),
      ...this.verdicts(),
      landed,
      reverts: this.#ratio("reverted", "landed"),
      spent_usd: spent,
      unknown_cost_runs: unknownRuns,
      // Work that lands in the period may have been done before it, and then its cost is not known to be nothing.
      cost_per_landed_usd: spent === null || landed === 0 || runs === 0 ? null : spent / landed,
      waits: { count: waits.length, median_ms: median(waits), total_ms: waits.reduce((sum, ms) => sum + ms, 0) },
      failures: failureCause.options
        .map((cause) => ({ cause, count: this.#sum(cause) }))
        .filter(({ count }) => count > 0)
        .sort((a, b) => b.count - a.count),
    };
  }

  verdicts(): Pick<Figures, "acceptance" | "first_pass"> {
    return { acceptance: this.#ratio("accepted", "judged"), first_pass: this.#ratio("acceptedFirst", "judgedFirst") };
  }

  #sum(name: Measure): number {
    return this.#sums.get(name) ?? 0;
  }

  #raise(name: Measure, amount: number): void {
    this.#sums.set(name, this.#sum(name) + amount);
  }

  #ratio(part: Measure, whole: Measure): Ratio {
    const [count, of] = [this.#sum(part), this.#sum(whole)];
    return { count, of, rate: of === 0 ? null : count / of };
  }
}
