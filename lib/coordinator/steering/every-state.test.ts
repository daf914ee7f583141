import { describe, expect, it } from "vitest";
import { signalSource } from "@/lib/base/steering";
import { loadUnit } from "@/lib/goals/units";
import {
  addProject,
  call,
  createAgent,
  eventsOf,
  gated,
  inOrder,
  reins,
  settled,
  startGoal,
  until,
  withRuntime,
  writes,
} from "@/lib/testing/runtime";
import { takeTurn } from "../turn";
import { steer } from "./steer";

withRuntime();

const DONE = { text: "Done." };
const ASK = call("ask_human", { question: "Which?" });

/** How to bring a task into each state, and what feedback from a person and from anything else then leads to. */
const states = {
  pending: { script: inOrder(DONE), depends_on: ["anchor"], decision: "steered_in_place" },
  running: { script: gated(inOrder(DONE)).script, decision: "steered_in_place" },
  waiting: { script: inOrder(ASK), decision: "steered_in_place" },
  paused: { script: inOrder(ASK), finish: reins.units.pause, decision: "steered_in_place" },
  in_review: { script: writes({ "a.txt": "a" }), decision: "steered_in_place" },
  done: { script: inOrder(DONE), decision: "steered_in_place" },
  blocked: { script: inOrder(call("missing", {})), decision: "proceeded", byPerson: "steered_in_place" },
  cancelled: { script: inOrder(ASK), finish: reins.units.cancel, decision: "proceeded" },
};

describe.each(Object.entries(states))(
  "a unit that is %s",
  (state, { script, depends_on, finish, decision, byPerson = decision }) => {
    it("gets one decision for a signal from each source", async () => {
      const [agent, anchor] = [await createAgent(script, { max_turns: 2 }), await createAgent(inOrder(ASK))];
      const project_id = (await addProject()).id;
      for (const source of signalSource.options) {
        const tasks = [
          { id: "subject", prompt: "Work.", agent_id: agent.id, depends_on },
          { id: "anchor", prompt: "Keep the goal open.", agent_id: anchor.id },
        ];
        const id = await startGoal({ tasks, project_id });
        const unitOf = async () => (await reins.goals.get({ id })).units[0];
        const unit = state === "running" ? await until(unitOf) : (await settled(id)).units[0];
        await finish?.({ id: unit.id });
        expect((await unitOf()).status).toBe(state === "waiting" ? "running" : state);

        const signal = await takeTurn(id, undefined, async (turn) =>
          steer(turn, {
            source,
            severity: "request_changes",
            feedback: "Mend it.",
            subjects: [await loadUnit(turn.tx, unit.id)],
          }),
        );

        const beats = (await eventsOf(id)).filter((event) => event.data.signal_id === signal.id);
        expect(beats).toMatchObject([
          { type: "steering.received", data: { source, scope: { unit_ids: [unit.id] } } },
          { type: "steering.decided", data: { decision: source === "human" ? byPerson : decision } },
        ]);
        await reins.goals.cancel({ id });
      }
    });
  },
);
