import { clip } from "@/lib/base/text";
import { canaryEntries } from "./entries/canaries";
import { changeEntries } from "./entries/changes";
import type { Entry } from "./entries/entry";
import { faultEntries } from "./entries/faults";
import { freezeEntries } from "./entries/freezes";
import { proposalEntries } from "./entries/proposals";
import { questionEntries } from "./entries/questions";
import { regressionEntries } from "./entries/regressions";
import { unitEntries } from "./entries/units";
import { winnerEntries } from "./entries/winners";
import { type InboxItem, inboxKind } from "./schema";

const REASON_CHARS = 500;

const otherSources = [
  questionEntries,
  winnerEntries,
  freezeEntries,
  changeEntries,
  canaryEntries,
  regressionEntries,
  faultEntries,
];

/** Read from what is open now, so it can never disagree with the records, and history adds nothing to its cost. */
export async function readInbox(): Promise<InboxItem[]> {
  const proposals = await proposalEntries();
  const listed = new Set(proposals.map((entry) => entry.unitId));
  const units = (await unitEntries()).filter((entry) => !listed.has(entry.id));
  const others = await Promise.all(otherSources.map((read) => read()));
  const entries: Entry[] = [...proposals, ...units, ...others.flat()];
  const rank = (entry: Entry): number => inboxKind.options.indexOf(entry.kind);
  const due = (entry: Entry): number => (entry.applyAt ?? entry.since).getTime();
  return entries
    .sort((a, b) => rank(a) - rank(b) || due(a) - due(b))
    .map(({ since, applyAt, ...entry }) => ({
      ...entry,
      reason: clip(entry.reason, REASON_CHARS),
      since: since.toISOString(),
      apply_at: applyAt?.toISOString() ?? null,
    }));
}
