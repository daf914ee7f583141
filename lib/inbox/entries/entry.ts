import type { Need } from "../schema";

export type Entry = Omit<Need, "since" | "apply_at" | "assignee" | "barredIds" | "cost_usd"> & {
  since: Date;
  applyAt?: Date | null;
  /** The unit whose work a person is asked to approve. */
  approves?: string;
  /** Who may not decide it, where it is the work of no one unit. */
  barredIds?: string[];
  /** Together they hold what the work behind it has cost. */
  ledgers?: string[];
};
