import type { Entry } from "./entry";

export async function changeEntries(): Promise<Entry[]> {
  return [];
}
