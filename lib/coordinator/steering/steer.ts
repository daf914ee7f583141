import { newId } from "@/lib/base/ids";
import type { Severity, SignalSource } from "@/lib/base/steering";
import { clip } from "@/lib/base/text";
import { loadUnit } from "@/lib/goals/units";
import { append } from "@/lib/platform/events/log";
import { maskSecrets } from "@/lib/platform/masking";
import { leaveNote } from "@/lib/runs/notes";
import type { Signal, Unit } from "@/prisma/generated/client";
import { DATA_WARNING, paragraphs, untrusted } from "../briefs";
import { blockUnit } from "../finish-unit";
import { withdrawWork } from "../stop-unit";
import type { Turn } from "../turn";
import { type Case, decide, type Ruling, sumUp } from "./decide";
import { describeCase, fingerprintOf, wholeText } from "./describe-case";
import { addressees, type Pointer } from "./scope";
import { sendBack } from "./send-back";

export type Incoming = Pointer &
  Partial<Pick<Case, "reset" | "boundReached">> & {
    id?: string;
    source: SignalSource;
    severity: Severity;
    /** Output or a stranger's words that back the feedback. An agent is given it as data. */
    quoted?: string;
    /** The units that it is about. */
    subjects: Unit[];
    /** The commit that it is about, if it names one. */
    commit?: string | undefined;
    /** The unit whose agent raised it. */
    raisedBy?: string;
    /** The feedback describes a fault of Reins or the provider, which the agent need not hear. */
    silent?: boolean;
  };

type Ruled = { unit: Unit; key: string; ruling: Ruling };

const REASON_CHARS = 600;

const speakers: Record<SignalSource, string> = {
  human: "a person",
  reviewer: "the reviewer",
  rai: "the safety review",
  rubberduck: "a critique",
  build_test: "the build and tests",
  agent: "another agent",
  step: "the checks on your last run",
  coordinator: "the coordinator",
};

/** The one path for all feedback: record it, decide, record the decision, and only then act. */
export async function steer(turn: Turn, incoming: Incoming): Promise<Signal> {
  const { tx } = turn;
  const pointer = { feedback: wholeText(incoming), paths: incoming.paths };
  const units = new Map<string, Unit>();
  for (const subject of incoming.subjects) {
    for (const unit of incoming.severity === "advisory" ? [subject] : await addressees(tx, subject, pointer)) {
      units.set(unit.id, unit);
    }
  }
  const ruled: Ruled[] = [];
  for (const unit of units.values()) {
    ruled.push({ unit, key: unit.key, ruling: decide(await describeCase(turn, unit, incoming)) });
  }
  const signal = await record(turn, incoming, ruled);
  for (const one of ruled) {
    await act(turn, incoming, one);
  }
  await settleAccounts(turn, incoming, ruled);
  return signal;
}

async function record({ tx, goal, by }: Turn, incoming: Incoming, ruled: Ruled[]): Promise<Signal> {
  const { id = newId("signal"), source, severity, subjects } = incoming;
  const feedback = maskSecrets(wholeText(incoming));
  const unitIds = ruled.map(({ unit }) => unit.id);
  const { decision, rationale } = sumUp(ruled);
  const place = { stream: goal.id, unitId: subjects.length === 1 ? subjects[0]?.id : null };
  append(
    tx,
    { ...place, by },
    { type: "steering.received", data: { signal_id: id, source, severity, scope: { unit_ids: unitIds }, feedback } },
  );
  append(tx, place, { type: "steering.decided", data: { signal_id: id, decision, rationale } });
  return tx.signal.create({
    data: { id, goalId: goal.id, unitIds: JSON.stringify(unitIds), source, severity, feedback, decision, rationale },
  });
}

/** Feedback from another agent is that model's text, and carries no more authority than any other data. */
function noteFrom({ source, feedback, quoted }: Incoming): string {
  const [said, data] = source === "agent" ? ["", feedback] : [feedback, quoted];
  const marked = data ? paragraphs(DATA_WARNING, untrusted(source, data)) : "";
  return maskSecrets(paragraphs(`Feedback from ${speakers[source]}:`, said, marked));
}

async function act(turn: Turn, incoming: Incoming, { unit, ruling: { effect } }: Ruled): Promise<void> {
  if (effect !== "none" && !incoming.silent) {
    await leaveNote(turn.tx, unit.id, noteFrom(incoming));
  }
  if (effect === "revise" || effect === "restart") {
    const counted =
      incoming.source === "human" ? {} : { attempts: unit.attempts + 1, lastFailure: fingerprintOf(incoming) };
    await sendBack(turn, unit.id, effect === "restart", counted);
  }
}

/** Counts the steer against each plan that it touched, or hands the work to a person if nothing could be steered. */
async function settleAccounts(turn: Turn, incoming: Incoming, ruled: Ruled[]): Promise<void> {
  const { tx } = turn;
  const steered = ruled.filter(
    ({ ruling }) => ruling.decision === "steered_in_place" || ruling.decision === "fresh_dispatch",
  );
  if (steered.length > 0 && incoming.source !== "human") {
    await tx.unit.updateMany({
      where: { id: { in: steered.flatMap(({ unit }) => (unit.rivalOf === null && unit.parentId) || []) } },
      data: { steers: { increment: 1 } },
    });
  }
  const escalation = ruled.find(({ ruling }) => ruling.effect === "escalate");
  // Work that was accepted stays accepted, and work at a gate stays there, whatever another agent thinks of it.
  if (steered.length > 0 || !escalation || incoming.source === "agent") {
    return;
  }
  for (const subject of incoming.subjects) {
    const unit = await loadUnit(tx, subject.id);
    const cause = incoming.boundReached ? "" : `${escalation.ruling.rationale} `;
    await withdrawWork(turn, unit, "rejected");
    await blockUnit(turn, unit, cause + clip(incoming.feedback, REASON_CHARS));
  }
}
