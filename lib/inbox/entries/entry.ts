import type { Need } from "../schema";

export type Entry = Omit<Need, "since" | "apply_at" | "assignee" | "barred_id" | "cost_usd"> & {
  since: Date;
  applyAt?: Date | null;
  /** The unit whose work a person is asked to approve. */
  approves?: string;
  /** Together they hold what the work behind it has cost. */
  ledgers?: string[];
};
