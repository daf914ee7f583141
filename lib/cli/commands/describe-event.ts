import type { EventView } from "@/lib/base/events";
import { oneLine, plural } from "@/lib/base/text";
import { shorten } from "../table";
import { type Line, type Tone, terminalWidth, toned } from "../terminal";

type Beat = { text: string; tone?: Tone };

function statusBeat(subject: string, { status, reason }: { status: string; reason: string | null }): Beat {
  const text = `${subject}: ${status.replaceAll("_", " ")}. ${reason ?? ""}`;
  return { text, tone: /failed|blocked|conflicted|rejected/.test(status) ? "red" : undefined };
}

/** Null for the bookkeeping that only the timeline needs. */
function beatOf(event: EventView): Beat | null {
  switch (event.type) {
    case "run.step": {
      const { kind, tool, summary, failed } = event.data;
      return kind === "input" || summary === ""
        ? null
        : { text: `${tool ?? ""} ${summary}`, tone: failed ? "red" : "dim" };
    }
    case "run.status":
      return event.data.reason ? statusBeat("Run", event.data) : null;
    case "unit.status":
      return ["blocked", "paused", "done"].includes(event.data.status) ? statusBeat("Task", event.data) : null;
    case "plan.accepted":
      return { text: `Planned ${plural(event.data.tasks, "task")}.` };
    case "question.asked":
      return { text: `Asks: ${event.data.text}`, tone: "yellow" };
    case "proposal.created":
      return { text: `Proposed a change to ${plural(event.data.files, "file")}.`, tone: "bold" };
    case "proposal.reviewed":
      return { text: `${event.data.author}: ${event.data.verdict.replaceAll("_", " ")}. ${event.data.notes ?? ""}` };
    case "proposal.status":
      return event.data.status === "pending" ? null : statusBeat("Proposal", event.data);
    case "steering.received":
      return { text: `Steering received from ${event.data.source}: ${event.data.feedback}`, tone: "yellow" };
    case "steering.decided":
      return { text: `Steering decision: ${event.data.rationale}` };
    default:
      return null;
  }
}

/** One line for an event. `task` names its unit, in a goal that has several. */
export function describeEvent(event: EventView, task: string | undefined): Line[] {
  const beat = beatOf(event);
  const lead = `${new Date(event.created_at).toTimeString().slice(0, 8)}  ${task ? `[${task}] ` : ""}`;
  const room = Math.max(terminalWidth() - lead.length, lead.length);
  return beat ? [[toned("dim", lead), toned(beat.tone, shorten(oneLine(beat.text), room))]] : [];
}
