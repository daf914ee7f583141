import path from "node:path";
import type { SessionUpdate, StopReason } from "@agentclientprotocol/sdk";
import type { CallKind, Harness } from "@/lib/agents/harnesses/schema";

/** In `say`, $PROMPTS stands for all that the session has been told. To stop as "cancelled" is to wait until it is. */
export type AcpAction =
  | { say: string }
  | { run: string; kind?: CallKind; ask?: true }
  | { report: SessionUpdate }
  | { exit: number }
  | { stop: StopReason };

export type AcpScript = {
  /** How it reopens a session. With "lost" it offers to, and then fails. */
  memory?: "resume" | "load" | "lost" | "none";
  /** A prompt is answered by the first rule whose `on` it contains. */
  rules: { on?: string; actions: AcpAction[] }[];
};

/** What the scripted agent must be able to read, beside its own file. */
export const ACP_AGENT_PATHS = [path.resolve("node_modules")];

export function scriptedAcp(script: AcpScript): Harness {
  const command = [process.execPath, path.resolve("lib/testing/acp-agent.mjs")];
  return { kind: "acp", command, env: { SCRIPT: JSON.stringify(script) } };
}

export function shellHarness(script: string): Harness {
  return { kind: "command", command: ["sh", "-c", script] };
}
