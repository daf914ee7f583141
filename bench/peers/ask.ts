import assert from "node:assert/strict";
import { defaults } from "@/lib/base/limits";
import { callModel } from "@/lib/models/call-model";
import { textOf } from "@/lib/runs/write-step";
import { askHumanTool } from "@/lib/tools/ask-human";
import { raiseSignalTool } from "@/lib/tools/raise-signal";
import { AGENT } from "../agent";
import type { Outputs, Task } from "../graph/stages";

/** Through Reins's own client and with the same tools on offer, so that the call costs both sides the same. */
export async function ask(baseUrl: string, { prompt, depends_on }: Task, known: Outputs): Promise<string> {
  const text = [prompt, ...depends_on.map((key) => known[key])].join("\n\n");
  const result = await callModel({
    provider: { id: AGENT, kind: "openai_compatible", baseUrl, apiKey: null, prices: {}, script: [], waitUntil: null },
    model: AGENT,
    system: "",
    messages: [{ role: "user", text }],
    tools: [askHumanTool, raiseSignalTool],
    maxTokens: defaults.maxOutputTokens,
    signal: new AbortController().signal,
  });
  assert(result.kind === "reply");
  return textOf(result.parts);
}
