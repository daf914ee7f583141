import { setTimeout as sleep } from "node:timers/promises";
import { type ClientContext, client, type StopReason } from "@agentclientprotocol/sdk";
import type { Harness } from "@/lib/agents/harnesses/schema";
import { spellDuration } from "@/lib/base/durations";
import { limits } from "@/lib/base/limits";
import { db } from "@/lib/platform/db/connection";
import { draining } from "../../draining";
import { type FailureKind, RunFailure } from "../../failures";
import type { Completion } from "../../finish-run";
import { waitingNotes } from "../../notes";
import type { RunSession } from "../../session";
import { briefingFor } from "../outside/briefing";
import { type Program, prepareProgram } from "../outside/program";
import { isAgentsStep, takeFeedback, workOutside } from "../outside/work-outside";
import { checkedAnswer } from "./answers";
import { withAgent } from "./connect";
import { POLL_MS } from "./permissions";
import { Recorder } from "./recorder";
import { type AcpSession, openSession, reportedSoFar } from "./sessions";

/** For files that change during a long call, or with no call reported at all. */
const CHECKPOINT_MS = 10_000;

/** Some agents go on replaying a session's past after they have said that it is open. */
const REPLAY_MS = 200;

const GO_ON =
  "You were stopped before you had finished, and a call that was under way may not have run. Look at the files, and go on.";

const cutShort: Record<Exclude<StopReason, "end_turn">, [FailureKind, string]> = {
  max_tokens: ["model", "The agent's reply was cut off at its length limit."],
  max_turn_requests: ["turn_limit", "The agent reached its own limit of model calls."],
  refusal: ["model", "The agent refused to go on."],
  cancelled: ["harness", "The agent gave up its turn without being asked to."],
};

type Talk = { agent: ClientContext; session: RunSession; recorder: Recorder; acp: AcpSession };

/** An agent that speaks the Agent Client Protocol. One process serves until the work ends, is paused or fails. */
export function runAcp(session: RunSession, harness: Harness): Promise<Completion> {
  return workOutside(session, async () => {
    const program = await prepareProgram(session, harness);
    const recorder = new Recorder(session);
    let hasEnded = false;
    try {
      hasEnded = await serve(session, harness, program, recorder);
    } finally {
      await recorder.inOrder(async () => session.interrupted.throwIfAborted());
      await session.checkpointFiles();
      await recorder.endTurn(hasEnded ? "ended" : "open");
      await session.record(async () => []);
    }
    recorder.signal.throwIfAborted();
  });
}

/** Returns whether the agent ended its work. It has not if the run was paused, or is to go to another worker. */
async function serve(session: RunSession, harness: Harness, program: Program, recorder: Recorder): Promise<boolean> {
  let acp: AcpSession | undefined;
  let hasEnded = false;
  const app = client({ name: "reins" })
    .onNotification("session/update", ({ params }) => {
      if (params.sessionId === acp?.id) {
        recorder.hear(params.update);
      }
    })
    .onRequest("session/request_permission", ({ params, signal }) => recorder.decide(params, signal));
  const late = `The agent opened no session in ${spellDuration(limits.agentStartMs)}. Check that its command speaks ACP.`;
  const deadline = setTimeout(() => recorder.halt(new RunFailure("harness", late)), limits.agentStartMs);
  try {
    await withAgent(program, app, recorder.signal, async (agent) => {
      const opened = await openSession(agent, session, harness, program);
      clearTimeout(deadline);
      await recorder.inOrder(() => session.record(async () => [opened]));
      recorder.resumeTotal(reportedSoFar(session.history));
      await sleep(opened.acp.resumed ? REPLAY_MS : 0);
      acp = opened.acp;
      hasEnded = await converse({ agent, session, recorder, acp });
    });
  } finally {
    clearTimeout(deadline);
  }
  return hasEnded;
}

async function converse(talk: Talk): Promise<boolean> {
  const { session, recorder, acp } = talk;
  const refusalsTold = new Set<string>();
  let text = acp.resumed ? newsFor(session) : briefingFor(session);
  for (;;) {
    const stop = await takeTurn(talk, text);
    const refusal = recorder.unansweredRefusal;
    if (stop !== "interrupted" && refusal !== null && !refusalsTold.has(refusal)) {
      // An agent may end its turn at a refusal as if its work were done, and the protocol cannot tell it the reason.
      refusalsTold.add(refusal);
      text = `${refusal}\n\nGo on without it, or say why you cannot.`;
      continue;
    }
    if (stop === "end_turn") {
      if ((await waitingNotes(db(), session.run)).length === 0) {
        return true;
      }
    } else if (stop !== "interrupted") {
      throw new RunFailure(...cutShort[stop]);
    }
    await recorder.endTurn("open");
    await recorder.saveProgress();
    if (session.run.paused || draining.now) {
      return false;
    }
    await recorder.inOrder(() => takeFeedback(session));
    text = newsFor(session);
  }
}

/** The feedback that came after the agent's last step. */
function newsFor({ history }: RunSession): string {
  const steps = history.map((step) => step.content);
  const since = steps.slice(steps.findLastIndex(isAgentsStep) + 1);
  return (
    since.flatMap((step) => (step.kind === "input" && step.origin === "feedback" ? step.text : [])).join("\n\n") ||
    GO_ON
  );
}

/** A turn cannot be spoken into. So for feedback or a pause it is cancelled, between two calls, and the session goes on. */
async function takeTurn({ agent, session, recorder, acp }: Talk, text: string): Promise<StopReason | "interrupted"> {
  recorder.countTurn();
  recorder.signal.throwIfAborted();
  const turn = agent.request("session/prompt", { sessionId: acp.id, prompt: [{ type: "text", text }] });
  let hasStopped = false;
  let isInterrupted = false;
  const watch = async (): Promise<void> => {
    let savedAt = performance.now();
    while (!hasStopped) {
      if (performance.now() - savedAt > CHECKPOINT_MS) {
        await recorder.saveProgress();
        savedAt = performance.now();
      }
      if (!isInterrupted && (await isWanted(session)) && recorder.isBetweenCalls && !hasStopped) {
        isInterrupted = true;
        await agent.notify("session/cancel", { sessionId: acp.id });
      }
      await sleep(POLL_MS);
    }
  };
  watch().catch((error: unknown) => hasStopped || recorder.halt(error));
  try {
    const { stopReason } = checkedAnswer("session/prompt", await turn);
    return isInterrupted ? "interrupted" : stopReason;
  } finally {
    hasStopped = true;
  }
}

async function isWanted({ run }: RunSession): Promise<boolean> {
  const isPaused = (await db().run.count({ where: { id: run.id, paused: true } })) > 0;
  return isPaused || draining.now || (await waitingNotes(db(), run)).length > 0;
}
