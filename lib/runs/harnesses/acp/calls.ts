import type { ToolCallContent, ToolCallUpdate } from "@agentclientprotocol/sdk";
import type { Definition } from "@/lib/agents/definition";
import { type CallKind, callKind } from "@/lib/agents/harnesses/schema";
import { limits } from "@/lib/base/limits";
import { oneLine } from "@/lib/base/text";
import { maskedClip } from "@/lib/platform/masking";

/** A tool call as the agent has described it so far. */
export type Call = { id: string; kind: CallKind; subject: string; input: string; text: string };

const SUBJECT_CHARS = 1000;
const WRITING = ["edit_file", "write_file"];

/** The tools of Reins that do what each kind of call does. */
const TOOLS: Partial<Record<CallKind, string[]>> = {
  read: ["read_file", "list_files"],
  search: ["search", "list_files"],
  edit: WRITING,
  delete: WRITING,
  move: WRITING,
  execute: ["shell"],
};

/** An update names only what has changed. */
export function updateCall(call: Call | undefined, update: ToolCallUpdate): Call {
  const { toolCallId: id, kind, title, rawInput, content, rawOutput } = update;
  const result = content?.map(describeContent).join("\n") || (rawOutput ? JSON.stringify(rawOutput) : undefined);
  return {
    id,
    kind: kind ? callKind.catch("other").parse(kind) : (call?.kind ?? "other"),
    subject: title ? oneLine(maskedClip(title, SUBJECT_CHARS)) : (call?.subject ?? ""),
    input: rawInput ? maskedClip(JSON.stringify(rawInput), limits.promptBytes) : (call?.input ?? "{}"),
    text: result ? maskedClip(result, limits.toolResultChars) : (call?.text ?? ""),
  };
}

function describeContent(content: ToolCallContent): string {
  if (content.type === "diff") {
    return `Changed ${content.path}`;
  }
  return content.type === "content" && content.content.type === "text" ? content.content.text : "";
}

export function mayWrite({ kind }: Call): boolean {
  return kind !== "read" && kind !== "search" && kind !== "think";
}

function grantedTool({ tools, mission }: Definition, kind: CallKind): string | undefined {
  const lists = [tools, mission?.limits.allowed_tools];
  return TOOLS[kind]?.find((tool) => lists.every((list) => list?.includes(tool) ?? true));
}

/** The tool of Reins that a call amounts to, or else its kind. */
export function toolNameOf(definition: Definition, { kind }: Pick<Call, "kind">): string {
  return grantedTool(definition, kind) ?? TOOLS[kind]?.[0] ?? kind;
}

/** What to do when an agent asks to make a call. A list of tools is the whole of what it may use. */
export function policyFor(definition: Definition, kind: CallKind): "allow" | "ask" | "deny" {
  const isNarrowed = definition.tools !== undefined || definition.mission?.limits.allowed_tools !== undefined;
  if (isNarrowed && kind !== "think" && !grantedTool(definition, kind)) {
    return "deny";
  }
  return definition.harness?.auto_allow?.includes(kind) ? "allow" : "ask";
}
