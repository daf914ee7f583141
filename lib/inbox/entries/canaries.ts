import type { Entry } from "./entry";

export async function canaryEntries(): Promise<Entry[]> {
  return [];
}
