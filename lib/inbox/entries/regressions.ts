import type { Entry } from "./entry";

export async function regressionEntries(): Promise<Entry[]> {
  return [];
}
