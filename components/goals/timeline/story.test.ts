import * as fc from "fast-check";
import { expect, test } from "vitest";
import { narrow, tell, UNTOLD } from "./story";

const status = (of, to, reason = null) => ({ type: `${of}.status`, data: { status: to, reason } });
const step = (step_id, kind, summary, tool = null) => ({
  type: "run.step",
  data: { run_id: "run", step_id, kind, tool, summary, failed: false },
});

const EVENTS = [
  { ...status("goal", "running"), actor: { id: "user", name: "Admin" } },
  status("run", "queued"),
  status("unit", "running"),
  step("1", "input", "Received its task."),
  step("2", "reply", ""),
  status("run", "waiting", "Waiting for a person's answer."),
  { type: "question.asked", data: { text: "Which?" } },
  status("goal", "waiting"),
  step("3", "tool", "Which?", "ask_human"),
  status("goal", "running"),
  step("4", "reply", "Done."),
  { type: "steering.received", data: { signal_id: "signal", scope: { unit_ids: ["other"] } } },
  { type: "steering.decided", data: { signal_id: "signal" } },
  status("run", "succeeded"),
  status("unit", "done"),
  status("goal", "succeeded"),
].map((event, index) => ({ seq: index + 1, unit_id: "unit", actor: null, created_at: "then", ...event }));

const whole = tell(UNTOLD, EVENTS);

test("bookkeeping that says nothing new is folded away", () => {
  expect(whole.beats.map(({ seq }) => seq)).toEqual([1, 4, 7, 11, 12, 13, 16]);
});

test("a step knows the one before it, even one that was folded away", () => {
  expect(whole.beats.filter(({ type }) => type === "run.step").map(({ after }) => after)).toEqual([undefined, "3"]);
});

test("the story is the same however its events are paged or repeated", async () => {
  await fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(5), fc.nat(5))), (pages) => {
      const read = (story, [again, more]) =>
        tell(story, EVENTS.slice(Math.max(0, story.seq - again), story.seq + more));
      expect(tell(pages.reduce(read, UNTOLD), EVENTS)).toEqual(whole);
    }),
  );
});

test("a unit's story has both beats of a signal that was sent to its team", () => {
  expect(narrow(whole.beats, new Set(["other"])).map(({ seq }) => seq)).toEqual([12, 13]);
});
