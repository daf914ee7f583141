import { z } from "zod";
import { mission } from "@/lib/agents/mission";
import { closedObject } from "@/lib/base/closed-object";
import { judgedCheck } from "@/lib/proofs/schema";
import { ReplayVerdict } from "@/prisma/generated/enums";

/** Written as a mission is. Reins judges it after the run, so its limits stop nothing and the agent never sees it. */
export const expectation = closedObject({
  acceptance: mission.shape.acceptance,
  limits: closedObject({ ...mission.shape.limits.unwrap().shape, max_turns: z.int().min(1).optional() }).default({}),
});

export type Expectation = z.output<typeof expectation>;

export function isEmpty({ acceptance, limits }: Expectation): boolean {
  return acceptance.length === 0 && Object.values(limits).every((limit) => limit === undefined);
}

export const findings = z.array(judgedCheck);

export const evidenceView = z.object({
  id: z.string(),
  run_id: z.string().nullable().describe("Null for an input that a backtest has not run"),
  revision: z.string(),
  verdict: z.enum(ReplayVerdict).nullable().describe("Null while it is under way"),
  findings,
  reason: z.string().nullable().describe("Why the findings alone do not give the verdict"),
  cost_usd: z.number().nullable(),
});

export type EvidenceView = z.infer<typeof evidenceView>;
