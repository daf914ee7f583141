import * as fc from "fast-check";
import { expect, it } from "vitest";
import { limits } from "@/lib/base/limits";
import {
  addProject,
  call,
  createAgent,
  eventsOf,
  named,
  reins,
  settled,
  startGoal,
  verdict,
  withRuntime,
} from "@/lib/testing/runtime";

withRuntime();

const behaviour = fc.constantFrom("talk", "talk", "write", "write", "clash", "fail", "miss", "raise", "ask");

const scenario = fc.record({
  tasks: fc.array(
    fc.record({
      after: fc.array(fc.nat(), { maxLength: 2 }),
      acts: fc.array(behaviour, { minLength: 1, maxLength: 4 }),
    }),
    { minLength: 1, maxLength: 6 },
  ),
  verdicts: fc.array(fc.constantFrom("approve", "approve", "request_changes", "block"), { minLength: 1, maxLength: 4 }),
  meddling: fc.array(
    fc.record({
      unit: fc.nat(),
      act: fc.constantFrom("advise", "steer", "reset", "cancel", "pause", "resume", "retry", "approve", "reject"),
    }),
    { maxLength: 6 },
  ),
  max_auto_retries: fc.integer({ min: 1, max: 6 }),
  max_concurrency: fc.integer({ min: 1, max: 3 }),
  task_review_policy: fc.constantFrom("agent_approval", "agent_approval", "human_required"),
});

function workerFor(tasks) {
  const calls = tasks.map(() => 0);
  return ({ messages }) => {
    const index = Number(/# Your task: t(\d+)/.exec(messages[0].text)[1]);
    const { acts } = tasks[index];
    const replies = {
      talk: { text: "Finished." },
      write: call("write_file", { path: `t${index}.txt`, content: `${calls[index]}` }),
      clash: call("write_file", { path: "shared.txt", content: `${index}` }),
      fail: { status: 400 },
      miss: { text: "Not what the mission wants." },
      raise: call("raise_signal", { feedback: `Fault ${calls[index]}`, severity: "request_changes" }),
      ask: call("ask_human", { question: "Which?" }),
    };
    return messages.at(-1).role === "tool" ? replies.talk : replies[acts[calls[index]++ % acts.length]];
  };
}

/** A person acts while agents are at work. Being told that it is too late is a fair answer. */
async function meddle(goalId, { unit, act }) {
  const { units } = await reins.goals.get({ id: goalId });
  const { id, proposal_id } = units[unit % units.length];
  const signal = (rest) => reins.goals.signal({ id: goalId, feedback: "Mind this.", unit_ids: [id], ...rest });
  const decide = async (how) => proposal_id && how(named(await reins.proposals.get({ id: proposal_id })));
  const acts = {
    advise: () => signal({ severity: "advisory" }),
    steer: () => signal({}),
    reset: () => signal({ fresh: true }),
    approve: () => decide(reins.proposals.approve),
    reject: () => decide(reins.proposals.reject),
  };
  await (acts[act]?.() ?? reins.units[act]({ id })).catch((error) => expect(error.code).toBe("conflict"));
}

it("every goal ends or waits with a reason, within its bounds, and every signal has one decision", {
  timeout: 600_000,
}, async () => {
  const check = async ({ tasks, verdicts, meddling, ...settings }) => {
    const worker = await createAgent(workerFor(tasks), {
      mission: { acceptance: [{ type: "output_contains", value: "Finished" }] },
    });
    const reviewer = await createAgent(() =>
      verdict(verdicts[reviewer.requests().length % verdicts.length], `Note ${reviewer.requests().length}`),
    );
    const id = await startGoal({
      project_id: (await addProject()).id,
      tasks: tasks.map(({ after }, index) => ({
        id: `t${index}`,
        prompt: "Work.",
        depends_on: index ? after.map((other) => `t${other % index}`) : [],
      })),
      settings: {
        ...settings,
        worker_agent_id: worker.id,
        reviewer_agent_id: reviewer.id,
        workspace_review_policy: "agent_approval",
      },
    });
    for (const [index, act] of meddling.entries()) {
      await (index % 2 === 1 ? settled(id) : undefined);
      await meddle(id, act);
    }
    const goal = await settled(id);
    const events = await eventsOf(id);

    const waitingOn = (await reins.inbox.list({ limit: 200 })).items.filter(
      (item) => item.goal_id === id && item.reason !== "",
    );
    expect(["succeeded", "cancelled", "waiting"]).toContain(goal.status);
    expect(waitingOn.length > 0).toBe(goal.status === "waiting");

    const received = events.filter((event) => event.type === "steering.received");
    const decided = events.filter((event) => event.type === "steering.decided");
    expect(decided.map((event) => event.data.signal_id)).toEqual(received.map((event) => event.data.signal_id));

    const steers = received.filter(
      ({ data }, index) => data.source !== "human" && /steered|fresh/.test(decided[index].data.decision),
    );
    const byPeople = received.filter(({ data }) => data.source === "human").length;
    const mostAttempts = Math.min(settings.max_auto_retries, 1 + limits.recoveriesPerSubtask);
    expect(steers.length).toBeLessThanOrEqual(limits.steersPerPlan);
    for (const unit of goal.units) {
      expect(unit.attempts).toBeLessThanOrEqual(mostAttempts);
      expect(unit.run_ids.length).toBeLessThanOrEqual(
        mostAttempts + byPeople + limits.steersPerPlan * Number(byPeople > 0),
      );
    }
    if (goal.status === "waiting") {
      await reins.goals.cancel({ id });
      await settled(id);
      expect((await reins.inbox.list({})).items.filter(({ kind }) => kind !== "regression")).toEqual([]);
    }
    const runs = (await reins.runs.list({ goal_id: id, limit: 200 })).items;
    expect((await reins.proofs.list({ goal_id: id, limit: 200 })).items).toHaveLength(runs.length);
  };
  await fc.assert(fc.property(scenario, check), {
    numRuns: Number(process.env.PROPERTY_RUNS ?? 25),
    endOnFailure: true,
  });
});
