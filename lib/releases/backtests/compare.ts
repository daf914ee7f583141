import type { EvidenceView } from "../replays/schema";
import type { Change } from "./schema";

type Side = Pick<EvidenceView, "verdict" | "cost_usd">;

/** The same input rarely costs the same twice, so a small rise says nothing. */
const DEARER_BY = 1.1;

export function changeBetween({ verdict: before }: Side, { verdict: after }: Side): Change {
  if (after === null) {
    return "pending";
  }
  if (after === "fail") {
    return before === "fail" ? "same" : "worse";
  }
  if (after === "unknown" || before === "unknown") {
    return "unknown";
  }
  return before === "fail" ? "better" : "same";
}

export function isDearer({ cost_usd: before }: Side, { cost_usd: after }: Side): boolean {
  return before !== null && after !== null && after > before * DEARER_BY;
}
