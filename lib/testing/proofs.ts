import type { z } from "zod";
import { mission } from "@/lib/agents/mission";
import { newId } from "@/lib/base/ids";
import { transact } from "@/lib/platform/db/transact";
import { judge } from "@/lib/proofs/judge";
import type { Observation, ObservedCall } from "@/lib/proofs/observation";
import { recordProof } from "@/lib/proofs/record-proof";

export type Facts = Partial<Omit<Observation, "mission">> & { mission?: z.input<typeof mission> };

/** A completed run, but for `facts`. */
export function observed(facts: Facts = {}): Observation {
  return {
    runId: newId("run"),
    goalId: null,
    unitId: null,
    projectId: null,
    agentId: "writer",
    revision: "first",
    provider: "local",
    model: "small",
    simulation: false,
    scripted: false,
    input: "Write the changelog.",
    ending: "completed",
    output: (facts.ending ?? "completed") === "completed" ? "Done." : null,
    error: null,
    stoppedBy: null,
    calls: [],
    commands: new Map(),
    modelCalls: 1,
    tokens: { input: 20, output: 5 },
    costUsd: 0.01,
    durationMs: 1500,
    baseTree: null,
    finalTree: null,
    startedAt: new Date("2027-01-01T10:00:00Z"),
    finishedAt: new Date("2027-01-01T10:00:02Z"),
    ...facts,
    mission: mission.optional().parse(facts.mission),
  };
}

export function called(tool: string, facts: Partial<ObservedCall> = {}): ObservedCall {
  return { tool, input: "{}", result: "ok", status: "succeeded", durationMs: 3, inherited: false, ...facts };
}

/** Records the proof of such a run, and returns the run's id. */
export async function prove(facts: Facts = {}): Promise<string> {
  const observation = observed(facts);
  const judgement = judge(observation);
  await transact((tx) => recordProof(tx, observation, judgement));
  return observation.runId;
}
