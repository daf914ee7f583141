import type { EventView } from "@/lib/base/events";

/** These go to streams of their own, never to a goal's. */
const FOREIGN = [
  "record.changed",
  "agent.frozen",
  "release.changed",
  "change.status",
  "access.changed",
  "operation.called",
] as const;

type GoalEvent = Exclude<EventView, { type: (typeof FOREIGN)[number] }>;

/** `after` is the step before a step, which is the cursor that fetches it alone. */
export type Beat = GoalEvent & { after?: string | undefined };

export type BeatOf<Type extends Beat["type"]> = Extract<Beat, { type: Type }>;

export type Story = {
  beats: Beat[];
  /** The last event taken in, whether it became a beat or not. */
  seq: number;
  lastSteps: ReadonlyMap<string, string>;
};

export const UNTOLD: Story = { beats: [], seq: 0, lastSteps: new Map() };

const TOLD_UNIT_STATUSES = ["blocked", "paused", "done", "cancelled", "superseded"];

/** A question and a verdict have events of their own, and a reply with no text is only its tool calls. */
function isToldElsewhere({ kind, tool, summary }: BeatOf<"run.step">["data"]): boolean {
  return tool === "ask_human" || tool === "submit_review" || (kind === "reply" && summary === "");
}

function isOfGoal(event: EventView): event is GoalEvent {
  return !FOREIGN.some((type) => type === event.type);
}

/** Whether an event says something that no other one does. */
function isNews(event: GoalEvent): boolean {
  switch (event.type) {
    case "goal.status":
      return event.data.status === "running" ? event.actor !== null : event.data.status !== "waiting";
    case "unit.status":
      return (
        TOLD_UNIT_STATUSES.includes(event.data.status) || (event.data.status === "running" && event.actor !== null)
      );
    case "run.status":
      return ["running", "waiting"].includes(event.data.status) && ![null, "Paused."].includes(event.data.reason);
    case "run.step":
      return event.data.failed || !isToldElsewhere(event.data);
    case "proposal.status":
      return (
        ["applied", "reverted", "pending"].includes(event.data.status) ||
        (event.data.status === "approved" && event.data.reason !== null)
      );
    default:
      return true;
  }
}

/** Whether `event` says again, and better, what the beat before it said. */
function replaces(event: EventView, last: Beat): boolean {
  switch (event.type) {
    case "question.asked":
      return last.type === "run.status" && last.unit_id === event.unit_id;
    case "goal.status":
      return last.type === "unit.status" && last.created_at === event.created_at;
    default:
      return false;
  }
}

/** Takes in the events that follow a story's last. One that it has already taken in changes nothing. */
export function tell(story: Story, events: EventView[]): Story {
  const fresh = events.filter(({ seq }) => seq > story.seq);
  if (fresh.length === 0) {
    return story;
  }
  const beats = [...story.beats];
  const lastSteps = new Map(story.lastSteps);
  for (const event of fresh) {
    const step = event.type === "run.step" ? event.data : undefined;
    if (isOfGoal(event) && isNews(event)) {
      beats.length = beats.findLastIndex((last) => !replaces(event, last)) + 1;
      beats.push({ ...event, after: step && lastSteps.get(step.run_id) });
    }
    if (step) {
      lastSteps.set(step.run_id, step.step_id);
    }
  }
  return { beats, lastSteps, seq: fresh.at(-1)?.seq ?? story.seq };
}

/** Whether a beat records a choice, by a person or by Reins, and not only the progress of work. */
export function isDecision(beat: Beat): boolean {
  switch (beat.type) {
    case "goal.status":
    case "unit.status":
      return beat.actor !== null;
    case "goal.created":
    case "run.status":
    case "run.step":
    case "proposal.created":
      return false;
    default:
      return true;
  }
}

function unitsNamedBy(beat: Beat): (string | null)[] {
  switch (beat.type) {
    case "unit.forked":
      return [beat.unit_id, beat.data.from_unit_id];
    case "winner.picked":
      return [beat.unit_id, beat.data.unit_id, ...beat.data.rejected_unit_ids];
    default:
      return [beat.unit_id];
  }
}

/** The beats about any of `unitIds`, with both beats of each signal that reached one. */
export function narrow(beats: Beat[], unitIds: ReadonlySet<string | null>): Beat[] {
  const signals = new Set<string>();
  return beats.filter((beat) => {
    if (beat.type === "steering.received" && beat.data.scope.unit_ids.some((id) => unitIds.has(id))) {
      signals.add(beat.data.signal_id);
    }
    const isNamed = unitsNamedBy(beat).some((id) => unitIds.has(id));
    return isNamed || ("signal_id" in beat.data && signals.has(beat.data.signal_id));
  });
}
