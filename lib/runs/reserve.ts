import { llmOf } from "@/lib/agents/definition";
import { ledgers } from "@/lib/models/budget/ledgers";
import { reserveCall } from "@/lib/models/budget/reserve-call";
import { nextSettlement } from "@/lib/models/budget/settle-call";
import type { Provider } from "@/lib/models/provider";
import { transact } from "@/lib/platform/db/transact";
import { loadInstanceSettings } from "@/lib/projects/instance-settings";
import { ceilingsOf } from "./bounds";
import { RunFailure } from "./failures";
import { updateRun } from "./move-run";
import type { RunSession } from "./session";

type Grant = Extract<Awaited<ReturnType<typeof reserveCall>>, { kind: "granted" }>;

export function budgetFailure({ run, definition }: RunSession, ledger: string, message: string): RunFailure {
  const isMissionLimit = ledger === ledgers.run(run.id) && definition.mission?.limits.max_cost_usd !== undefined;
  return new RunFailure("budget", message, isMissionLimit ? "max_cost_usd" : null);
}

/** Holds the worst case of the run's next model call against all its ceilings, waiting its turn behind siblings' calls. */
export async function reserve(session: RunSession, provider: Provider, inputTokens: number): Promise<Grant> {
  const { definition, clock } = session;
  const { model, max_tokens: maxTokens } = llmOf(definition);
  for (;;) {
    session.signal.throwIfAborted();
    const settled = nextSettlement(session.interrupted);
    const answer = await transact(async (tx) => {
      const [run, instance] = await Promise.all([
        updateRun(tx, session.run, { workedMs: clock.workedMs }),
        loadInstanceSettings(tx),
      ]);
      const ceilings = ceilingsOf(run, definition, instance, new Date());
      return reserveCall(tx, { runId: run.id, provider, model, ceilings, inputTokens, maxTokens });
    });
    switch (answer.kind) {
      case "granted":
        return answer;
      case "exhausted":
        throw budgetFailure(session, answer.ledger, answer.message);
      case "unpriced":
        throw new RunFailure("unpriced", answer.message);
      case "wait":
        await clock.without(() => settled);
    }
  }
}
