import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  addProject,
  call,
  createAgent,
  gated,
  latestProposal,
  named,
  proposalsOf,
  propose,
  quiet,
  reins,
  startGoal,
  until,
  withRuntime,
  writes,
} from "@/lib/testing/runtime";
import { matches, wordsOf } from "./describe-node";
import { layOut, stepFrom } from "./lay-out";
import { ancestorsOf, growTree, walk } from "./nodes";
import { takeIn } from "./records";

withRuntime();

const read = async (id, held?) => takeIn(held, await reins.goals.tree({ id, after: held?.seq }));

/** Follows a goal as its page does, and at each look holds what it has merged to a whole reading. */
function follow(id) {
  let held: Awaited<ReturnType<typeof read>>;
  return async () => {
    await quiet();
    held = await read(id, held);
    expect(held).toEqual(await read(id));
    return growTree(held);
  };
}

function outline({ top }) {
  return walk(top).map(
    (node) => `${" ".repeat(ancestorsOf(node).length)}${wordsOf(node).sort}${node.need ? `: ${node.need}` : ""}`,
  );
}

describe("a goal's tree", () => {
  test("grows by a plan, proposals and decisions, and marks each wait once", async () => {
    const project = await addProject();
    const tasks = ["one", "two"].map((id) => ({ id, prompt: `Write ${id}.` }));
    const planner = await createAgent(() => call("submit_plan", { tasks }));
    const worker = await createAgent(writes((text) => ({ [/Write (\w+)/.exec(text)[1]]: text })));
    const settings = { planner_agent_id: planner.id, worker_agent_id: worker.id, review_plan: true };
    const id = await startGoal({ project_id: project.id, plan: true, settings });
    const look = follow(id);
    const planned = await look();
    expect(outline(planned)).toEqual(["Plan: Review the plan"]);

    await reins.units.start({ id: planned.top.id });
    const [one, two] = (await look()).top.children.map(({ children }) => children[0].proposal);
    await reins.proposals.approve(named(one));
    await reins.proposals.requestChanges({ ...named(two), notes: "Write three." });
    expect(outline(await look())).toEqual([
      "Plan",
      " Task",
      "  Proposal",
      " Task",
      "  Proposal",
      "   Steering decision",
      "    Proposal: Needs review",
    ]);

    await reins.proposals.approve(named((await proposalsOf(id)).at(-1)));
    const tree = await look();
    expect(outline(tree).at(-1)).toBe(" Proposal: Needs review");
    expect(walk(tree.top).filter((node) => matches(node, "STEERED three"))).toMatchObject([{ kind: "steering" }]);
  });

  test("hangs a reconciliation from its conflict, under the unit that the goal began as", async () => {
    const project = await addProject();
    const proposal = await propose(project, { "a.txt": "ours\n" });
    const look = follow(proposal.goal_id);
    await look();
    project.repository.commit({ "a.txt": "theirs\n" });
    await reins.proposals.approve(named(proposal));
    expect(outline(await look())).toEqual(["Goal", " Proposal", "  Conflict: Needs a way forward"]);

    const { conflict_id } = await reins.proposals.get({ id: (await latestProposal(proposal.goal_id)).id });
    await reins.conflicts.reconcile({ id: conflict_id });
    expect(outline(await look())).toEqual(["Goal", " Proposal", "  Conflict", "   Reconciliation: Needs a start"]);
  });

  test("keeps an experiment's forks in place when one is picked, and shows the pick before what followed it", async () => {
    const project = await addProject();
    const agent = await createAgent(writes({ "a.txt": "ours\n" }));
    const forks = ["Be brief.", "Be thorough."].map((constraint) => ({ agent_id: agent.id, constraint }));
    const id = await startGoal({ project_id: project.id, experiment: { strategy: "product", forks } });
    const look = follow(id);
    const open = await look();
    expect(outline(open)).toEqual(["Experiment: Pick a winner", " Fork", "  Proposal", " Fork", "  Proposal"]);

    project.repository.commit({ "a.txt": "theirs\n" });
    await reins.goals.pickWinner({ id, unit_id: open.top.children[1].id });
    expect(outline(await look())).toEqual([
      "Experiment",
      " Fork",
      "  Proposal",
      " Fork",
      "  Proposal",
      "   Decision",
      "    Conflict: Needs a way forward",
    ]);
  });

  test("drops the units of a draft that was rewritten", async () => {
    const agent = await createAgent(() => ({ text: "Done." }));
    const tasksOf = (...ids) => ids.map((id) => ({ id, agent_id: agent.id, prompt: "Work." }));
    const { id } = await reins.goals.create({ title: "Draft", objective: "Work.", tasks: tasksOf("a", "b") });
    const look = follow(id);
    await look();
    await reins.goals.update({ id, tasks: tasksOf("c") });
    expect((await look()).top.children.map(({ unit }) => unit.key)).toEqual(["c"]);
  });

  test("sends only the units that changed, with the start of their output", async () => {
    const slow = gated(() => ({ text: "x".repeat(1000) }));
    const agent = await createAgent((request) =>
      request.messages[0].text.includes("Be slow.") ? slow.script(request) : { text: "Done." },
    );
    const tasks = ["quick", "slow"].map((id) => ({ id, agent_id: agent.id, prompt: `Be ${id}.` }));
    const id = await startGoal({ tasks });
    await until(async () => (await reins.goals.get({ id })).units.some(({ status }) => status === "done"));
    await reins.goals.signal({ id, feedback: "Carry on.", severity: "advisory" });
    const { seq } = await reins.goals.tree({ id });
    slow.open();
    await quiet();

    expect(await reins.goals.tree({ id, after: seq })).toMatchObject({
      whole: false,
      units: [{ key: "goal", output: expect.stringContaining("x".repeat(1000)) }, { output: "x".repeat(160) }],
      decisions: [],
    });
    expect(await reins.goals.tree({ id, after: 1_000_000 })).toMatchObject({ whole: true, units: { length: 3 } });
  });
});

describe("the layout", () => {
  const idAt = (prefix, index) => `${prefix}_${String(index).padStart(5, "0")}`;
  const byId = (items) => new Map(items.map((item) => [item.id, item]));
  const links = fc.array(fc.record({ to: fc.nat(), isFork: fc.boolean(), decisions: fc.nat(3) }), { maxLength: 30 });

  function unitsOf(given) {
    return [{ to: 0, isFork: false, decisions: 0 }, ...given].map(({ to, isFork, decisions }, index) => {
      const origin = index === 0 ? null : idAt("unit", to % index);
      const place = isFork ? { parent_id: null, forked_from: origin } : { parent_id: origin, forked_from: null };
      return { id: idAt("unit", index), kind: "task", status: "running", picked_by: null, decisions, ...place };
    });
  }

  function layoutOf(units, decided) {
    const decisions = decided.flatMap((unit) => Array(unit.decisions).fill(unit.id));
    const records = {
      units: byId(units),
      proposals: new Map(),
      decisions: byId(decisions.map((unit_id, index) => ({ id: idAt("signal", index), unit_id }))),
    };
    return layOut(walk(growTree(records).top));
  }

  test("lets no two nodes overlap, and the keys reach them all", async () => {
    await fc.assert(
      fc.property(links.map(unitsOf), (units) => {
        const layout = layoutOf(units, units);
        const spots = [...layout.spots.values()];
        const covers = (a, b) =>
          a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
        expect(spots.filter((one) => spots.some((other) => one !== other && covers(one, other)))).toEqual([]);

        const reached = new Set([spots[0]]);
        for (const spot of reached) {
          reached.add(layout.spots.get(stepFrom(layout, spot, "ArrowRight").id));
          reached.add(layout.spots.get(stepFrom(layout, spot, "ArrowDown").id));
        }
        expect(reached.size).toBe(units.reduce((sum, { decisions }) => sum + 1 + decisions, 0));
      }),
    );
  });

  test("moves no unit when something happens to a task", async () => {
    await fc.assert(
      fc.property(links.map(unitsOf), (units) => {
        const tasks = units.filter(({ id }) => !units.some(({ parent_id }) => parent_id === id));
        const places = ({ spots }) => units.map(({ id }) => [spots.get(id).x, spots.get(id).y]);
        expect(places(layoutOf(units, tasks))).toEqual(places(layoutOf(units, [])));
      }),
    );
  });

  test("takes a chain of any length", () => {
    const units = unitsOf([{ to: 0, isFork: false, decisions: 20_000 }]);
    expect(layoutOf(units, units).spots.size).toBe(20_002);
  });
});
