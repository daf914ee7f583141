import { type ClientContext, type InitializeResponse, PROTOCOL_VERSION, RequestError } from "@agentclientprotocol/sdk";
import { type Harness, programOf } from "@/lib/agents/harnesses/schema";
import { loadRevision } from "@/lib/agents/revisions";
import { limits } from "@/lib/base/limits";
import { clip, oneLine } from "@/lib/base/text";
import type { Reader } from "@/lib/platform/db/connection";
import { sha256 } from "@/lib/platform/secrets";
import type { Run } from "@/prisma/generated/client";
import { RunFailure } from "../../failures";
import { loadHistory, type PastStep } from "../../history";
import type { StepOf } from "../../schema";
import type { RunSession } from "../../session";
import type { Program } from "../outside/program";
import { isAgentsStep } from "../outside/work-outside";
import { checkedAnswer } from "./answers";

export type AcpSession = NonNullable<StepOf<"session">["acp"]>;

type Opened = StepOf<"session"> & { acp: AcpSession };

/** The newest session, unless the agent had yet to do anything, in which case there is no conversation to go on with. */
function latestSession(history: PastStep[]): (AcpSession & { inherited: boolean }) | undefined {
  const at = history.findLastIndex(({ content }) => content.kind === "session");
  const { content, inherited = false } = history[at] ?? {};
  if (content?.kind !== "session" || !content.acp) {
    return undefined;
  }
  const wasUsed = content.acp.resumed || history.slice(at).some((step) => isAgentsStep(step.content));
  return wasUsed ? { ...content.acp, inherited } : undefined;
}

/** Whether another run could go on with this one's conversation. Only an ACP agent can say that it could not. */
export async function canResume(
  reader: Reader,
  run: Pick<Run, "id" | "parentStepId" | "agentId" | "revision">,
): Promise<boolean> {
  const { definition } = await loadRevision(reader, run.agentId, run.revision);
  return definition.harness?.kind !== "acp" || (latestSession(await loadHistory(reader, run))?.resumable ?? true);
}

/** What the agent has reported spending in the session that was opened last. It reports a running total. */
export function reportedSoFar(history: PastStep[]): number {
  const steps = history.map((step) => step.content);
  const since = steps.slice(steps.findLastIndex((step) => step.kind === "session" && !step.acp?.resumed));
  return since.reduce((sum, step) => sum + ((step.kind === "reply" && step.cost_usd) || 0), 0);
}

/** Reopens the agent's session where that is possible. A fork has another home, and so has another machine. */
export async function openSession(
  agent: ClientContext,
  session: RunSession,
  harness: Harness,
  { cwd, home, terms }: Program,
): Promise<Opened> {
  const greeting = await greet(agent, harness);
  const name = nameOf(greeting, harness);
  const { loadSession, sessionCapabilities } = greeting.agentCapabilities ?? {};
  const resumable = Boolean(sessionCapabilities?.resume ?? loadSession);
  const scope = sha256(JSON.stringify([harness.command, home.home, cwd]));
  const earlier = latestSession(session.history);
  if (resumable && !home.isNew && earlier?.scope === scope) {
    try {
      const method = sessionCapabilities?.resume ? "session/resume" : "session/load";
      await agent.request(method, { sessionId: earlier.id, cwd, mcpServers: [] });
      const acp = { id: earlier.id, scope, resumable, resumed: true };
      return { kind: "session", text: `${name} resumed its session. ${terms}`, acp };
    } catch (error) {
      if (!(error instanceof RequestError)) {
        throw error;
      }
      // The coordinator sent this run on the understanding that the conversation goes on, so it must decide again.
      if (earlier.inherited) {
        throw new RunFailure("context", `${name} could not reopen its session: ${error.message}`);
      }
    }
  }
  const { sessionId: id } = checkedAnswer("session/new", await agent.request("session/new", { cwd, mcpServers: [] }));
  const hasBegun = session.history.some(({ content }) => isAgentsStep(content));
  const how = hasBegun ? "a new session, with the files and a hand-over but not the conversation" : "a session";
  return { kind: "session", text: `${name} started ${how}. ${terms}`, acp: { id, scope, resumable, resumed: false } };
}

/** Reins offers no files and no terminal. The agent has its own, and those are inside the sandbox. */
async function greet(agent: ClientContext, { auth_method }: Harness): Promise<InitializeResponse> {
  const answer = await agent.request("initialize", { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {} });
  const greeting = checkedAnswer("initialize", answer);
  if (greeting.protocolVersion !== PROTOCOL_VERSION) {
    const versions = `version ${greeting.protocolVersion} of ACP, and Reins speaks version ${PROTOCOL_VERSION}`;
    throw new RunFailure("harness", `The agent speaks ${versions}. Install another release of it.`);
  }
  if (auth_method) {
    await agent.request("authenticate", { methodId: auth_method });
  }
  return greeting;
}

function nameOf({ agentInfo }: InitializeResponse, harness: Harness): string {
  const name = agentInfo ? `${agentInfo.title ?? agentInfo.name} ${agentInfo.version}` : programOf(harness);
  return oneLine(clip(name, limits.titleLength));
}
