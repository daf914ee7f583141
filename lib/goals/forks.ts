import { type LlmChoice, llmChoice } from "@/lib/agents/llm-choice";
import { requireAgents } from "@/lib/agents/revisions";
import { keptRevision, loadServing } from "@/lib/agents/routing";
import { checkChoice } from "@/lib/agents/variants";
import { ReinsError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { limits } from "@/lib/base/limits";
import { oneLine } from "@/lib/base/text";
import type { Reader } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import type { Tx } from "@/lib/platform/db/transact";
import type { GoalSettings } from "@/lib/projects/settings";
import type { Unit } from "@/prisma/generated/client";
import type { Experiment, Variation } from "./experiment";
import { unfinished } from "./states";
import { loadUnit } from "./units";

/*
 * Each place in a goal's graph has one holder: the unit that others depend on, and whose work may land. A rival is an
 * alternative to a holder. It holds nothing up, and lands only if a person picks it to take the holder's place.
 */

const LABEL_CHARS = 80;

export function llmOf(unit: Pick<Unit, "llm">): LlmChoice | null {
  return unit.llm === null ? null : fromJson(llmChoice, unit.llm);
}

/** A title that says how a fork differs. */
export function labelOf({ agent_id, llm, constraint }: Variation): string | null {
  const words = oneLine(constraint?.slice(0, limits.titleLength) ?? "");
  const short = words.length > LABEL_CHARS ? `${words.slice(0, LABEL_CHARS).toWellFormed()}…` : words;
  const parts = [short, agent_id, llm?.model].filter(Boolean);
  return parts.join(" · ").slice(0, limits.titleLength).toWellFormed() || null;
}

/** The number in a fork's key, which a redirect and a reconciliation keep. An original has none, and counts as 0. */
export function forkNumber(key: string): number {
  return Number(/(?:^|-)fork-(\d+)(?:-reconciled)*$/.exec(key)?.[1] ?? 0);
}

export async function holderOf(reader: Reader, unit: Unit): Promise<Unit> {
  if (unit.rivalOf !== null) {
    return loadUnit(reader, unit.rivalOf);
  }
  const successor = await reader.unit.findFirst({
    where: { goalId: unit.goalId, forkedFrom: unit.id, forkReason: { in: ["redirect", "reconcile"] } },
  });
  return successor ? holderOf(reader, successor) : unit;
}

export function openRivals(reader: Reader, holderId: string): Promise<Unit[]> {
  return reader.unit.findMany({ where: { rivalOf: holderId, status: { in: unfinished } }, orderBy: { id: "asc" } });
}

export async function checkExperiment(
  reader: Reader,
  { strategy, forks }: Experiment,
  { worker_agent_id }: GoalSettings,
): Promise<void> {
  if (strategy !== "multi_model" && forks.every(({ constraint }) => constraint === undefined)) {
    throw new ReinsError(
      "invalid_input",
      `experiment.forks: The strategy ${strategy} needs a constraint. Give one to each fork but a baseline.`,
    );
  }
  for (const [index, { agent_id = worker_agent_id, llm }] of forks.entries()) {
    const field = `experiment.forks[${index}]`;
    if (agent_id === undefined) {
      throw new ReinsError("invalid_input", `${field}.agent_id: Name an agent, or set worker_agent_id.`);
    }
    await requireAgents(reader, { [`${field}.agent_id`]: agent_id });
    if (llm) {
      await checkChoice(reader, await keptRevision(reader, await loadServing(reader, agent_id)), llm, `${field}.llm`);
    }
  }
}

export async function addForks(tx: Tx, root: Unit, { forks }: Experiment, settings: GoalSettings): Promise<void> {
  const { goalId, depth, prompt } = root;
  await tx.unit.createMany({
    data: forks.map((fork, index) => ({
      ...{ id: newId("unit"), goalId, depth, prompt, settings: root.settings },
      status: "pending",
      kind: "task",
      key: `fork-${index + 1}`,
      title: labelOf(fork) ?? `Fork ${index + 1}`,
      forkedFrom: root.id,
      forkReason: "experiment",
      rivalOf: root.id,
      agentId: fork.agent_id ?? settings.worker_agent_id,
      llm: fork.llm && JSON.stringify(fork.llm),
      constraint: fork.constraint,
    })),
  });
}
