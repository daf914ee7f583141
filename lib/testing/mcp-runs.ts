import { onTestFinished } from "vitest";
import type { ProofView } from "@/lib/proofs/schema";
import type { RunView } from "@/lib/runs/schema";
import type { WriteView } from "@/lib/tools/mcp/schema";
import { startTracker, type Tracker } from "./mcp-servers";
import { call, createAgent, finishedRun, quiet, reins, type Script, type TestAgent } from "./runtime";

type Question = Awaited<ReturnType<typeof reins.questions.list>>["items"][number];

/** With the names that its two tools have in Reins. */
type ConnectedTracker = Tracker & { id: string; file: string; find: string };

export const DONE = { text: "Done." };
export const BUG = { title: "A bug" };

let servers = 0;

export async function connectTracker(
  given: object = {},
  policy: "allow" | "ask" | "deny" = "allow",
): Promise<ConnectedTracker> {
  const tracker = await startTracker();
  onTestFinished(() => tracker.close());
  const id = `tracker${++servers}`;
  await reins.mcpServers.create({ id, url: tracker.url, allow_private_host: true, ...given });
  const names = { id, file: `${id}__file`, find: `${id}__find` };
  if (policy !== "ask") {
    await reins.mcpTools.update({ id: names.file, policy });
  }
  return Object.assign(tracker, names);
}

/** Calls the tool whenever it is spoken to, as an agent with no memory of earlier attempts would. */
export function filer(
  tool: string,
  input: () => object | string = () => BUG,
  definition: object = {},
): Promise<TestAgent> {
  const script: Script = ({ messages }) => (messages.at(-1)?.role === "user" ? call(tool, input()) : DONE);
  return createAgent(script, { tools: [tool], ...definition });
}

export function runOf(agent: TestAgent, given: object = {}): Promise<RunView> {
  return finishedRun({ agent_id: agent.id, input: "Go.", ...given });
}

export function told(agent: TestAgent): string | undefined {
  return agent.requests().at(-1)?.messages.at(-1)?.text;
}

export async function inboxFor(tool: string): Promise<unknown[]> {
  return (await reins.inbox.list({})).items.filter(({ reason }) => reason.includes(tool));
}

export function requiring(tool: string): { mission: object } {
  return { mission: { acceptance: [{ id: "used", type: "required_tool", tool }] } };
}

export async function openQuestion(filter: object): Promise<Question | undefined> {
  await quiet();
  return (await reins.questions.list({ status: "open", ...filter })).items[0];
}

export async function proofOf({ id }: { id: string }): Promise<ProofView> {
  await quiet();
  return reins.proofs.get({ id });
}

export async function unknownWrite(tool: string): Promise<WriteView | undefined> {
  await quiet();
  return (await reins.mcpWrites.list({ status: "unknown" })).items.find((write) => write.tool === tool);
}
