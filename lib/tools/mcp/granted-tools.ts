import type { Definition } from "@/lib/agents/definition";
import { isMcpToolName } from "@/lib/base/tool-names";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import type { Tool } from "../tool";
import { jsonObject } from "./schema";

type Grants = Pick<Definition, "tools" | "mission">;

/** Only `tools` grants one. A mission can narrow that, and never widen it. */
export function grantedMcpNames({ tools = [], mission }: Grants): string[] {
  return tools.filter((name) => isMcpToolName(name) && (mission?.limits.allowed_tools?.includes(name) ?? true));
}

/** What the model is told of. It comes from the stored lists, so no server starts before one of its tools is called. */
export async function describeMcpTools(grants: Grants): Promise<Pick<Tool, "name" | "description" | "inputSchema">[]> {
  const names = grantedMcpNames(grants);
  if (names.length === 0) {
    return [];
  }
  const rows = await db().mcpTool.findMany({
    where: { id: { in: names }, policy: { not: "deny" } },
    orderBy: { id: "asc" },
  });
  return rows.map(({ id, description, inputSchema }) => ({
    name: id,
    description,
    inputSchema: fromJson(jsonObject, inputSchema),
  }));
}
