import { didYouMean } from "@/lib/base/issues";
import { isMcpToolName } from "@/lib/base/tool-names";
import { db } from "@/lib/platform/db/connection";
import type { Definition } from "./definition";

/** Only warnings, so that definitions kept in git can be applied before their servers are connected. */
export async function mcpToolWarnings({ tools = [], mission }: Definition): Promise<string[]> {
  const required = (mission?.acceptance ?? []).flatMap((check) => (check.type === "required_tool" ? check.tool : []));
  const named = new Set([...tools, ...(mission?.limits.allowed_tools ?? []), ...required].filter(isMcpToolName));
  const offered = named.size > 0 ? await db().mcpTool.findMany({ select: { id: true } }) : [];
  const known = offered.map(({ id }) => id);
  return [...named].flatMap((name) => {
    if (!known.includes(name)) {
      const advice = didYouMean(name, known) || " Connect its server in Settings before this agent runs.";
      return `tools: No MCP server offers "${name}".${advice}`;
    }
    return tools.includes(name) ? [] : `tools: The mission names "${name}", but only this list grants it. Add it here.`;
  });
}
