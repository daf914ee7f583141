import { openRivals } from "@/lib/goals/forks";
import { unfinished } from "@/lib/goals/states";
import type { Reader } from "@/lib/platform/db/connection";
import { pathsOf } from "@/lib/proposals/changed-files";
import { filesOf } from "@/lib/proposals/proposal";
import type { Unit } from "@/prisma/generated/client";

/** What a signal says about files: those that its line comments are on, or else those that its text names. */
export type Pointer = { feedback: string; paths?: string[] | undefined };

/** The units whose agents should hear a signal about `subject`. A team or an experiment has no agent, so its children or forks do. */
export async function addressees(reader: Reader, subject: Unit, pointer: Pointer): Promise<Unit[]> {
  if (subject.kind === "experiment") {
    const forks = await openRivals(reader, subject.id);
    return forks.length > 0 ? forks : [subject];
  }
  if (subject.kind !== "team") {
    return [subject];
  }
  const children = await reader.unit.findMany({
    where: { parentId: subject.id, rivalOf: null },
    orderBy: { id: "asc" },
  });
  const open = children.filter((child) => unfinished.includes(child.status));
  const chosen =
    open.length > 0
      ? open
      : await writers(
          reader,
          children.filter((child) => child.status === "done"),
          pointer,
        );
  const found: Unit[] = [];
  for (const child of chosen) {
    found.push(...(await addressees(reader, child, pointer)));
  }
  return found.length > 0 ? found : [subject];
}

/** Those who wrote the files in question; failing that, all who wrote any; failing that, all. */
async function writers(reader: Reader, units: Unit[], pointer: Pointer): Promise<Unit[]> {
  const accepted = await reader.proposal.findMany({
    where: { unitId: { in: units.map((unit) => unit.id) }, status: "applied" },
    select: { unitId: true, files: true },
  });
  const isInQuestion = matcherFor(pointer);
  const named = accepted.filter((proposal) => filesOf(proposal).flatMap(pathsOf).some(isInQuestion));
  const ids = new Set((named.length > 0 ? named : accepted).map((proposal) => proposal.unitId));
  return ids.size > 0 ? units.filter((unit) => ids.has(unit.id)) : units;
}

/** A text names a file by its whole path, by the end of it, or by a longer path that ends in it, as a stack trace does. */
export function matcherFor({ feedback, paths = [] }: Pointer): (path: string) => boolean {
  const words = feedback.split(/[\s"'`()<>[\],;:!?*]+/).map((word) => word.replace(/\.$/, ""));
  const named = new Set([...paths, ...words]);
  const endings = new Set([...named].flatMap(endingsOf));
  const isFileName = (ending: string): boolean => named.has(ending) && ending.includes(".");
  return (path) =>
    endings.has(path) || endingsOf(path).some(isFileName) || (/\s/.test(path) && feedback.includes(path));
}

const DEEPEST_PATH = 32;

function endingsOf(path: string): string[] {
  const parts = path.split("/").slice(-DEEPEST_PATH);
  return parts.map((_, index) => parts.slice(index).join("/"));
}
