import { singleton } from "@/lib/base/singleton";
import { log } from "@/lib/platform/log";

const underWay = singleton("workspaces.background", () => new Set<Promise<unknown>>());

export function inBackground(work: Promise<unknown>): void {
  const tracked = work
    .catch((error: unknown) => log().warn({ err: error }, "Upkeep of a workspace failed"))
    .finally(() => underWay.delete(tracked));
  underWay.add(tracked);
}

/** Resolves once no workspace is being cleaned, warmed or deleted. */
export async function workspacesSettled(): Promise<void> {
  while (underWay.size > 0) {
    await Promise.all(underWay);
  }
}
