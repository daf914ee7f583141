import { didYouMean } from "@/lib/base/issues";
import { formatBytes, limits } from "@/lib/base/limits";
import { type Path, type Reading, type Remark, type Rules, readDocument } from "@/lib/base/read-document";
import { byteLength } from "@/lib/base/text";
import { answerToolNames, isMcpToolName, outsideToolNames, toolNames } from "@/lib/base/tool-names";
import { type Definition, definition } from "./definition";

const known: string[] = [...toolNames, ...outsideToolNames, ...answerToolNames];

export function readAgentFile<Value>(yaml: string, rules: Rules<Value>): Reading<Value> {
  if (byteLength(yaml) > limits.agentFileBytes) {
    const message = `Keep it within the agent file limit of ${formatBytes(limits.agentFileBytes)}`;
    return { value: null, errors: [{ line: 1, message }], warnings: [] };
  }
  return readDocument(yaml, rules);
}

/** Reads an agent's YAML. The server passes `findFaults` for the checks that are too heavy for a page. */
export function readDefinition(
  yaml: string,
  findFaults: (read: Definition) => Remark[] = () => [],
): Reading<Definition> {
  return readAgentFile(yaml, {
    schema: definition.transform(withToolsInLowerCase),
    // A typo inside a mission would lift a limit.
    tolerates: (path) => path[0] !== "mission",
    inspect: (read) => ({ errors: findFaults(read), warnings: unknownTools(read) }),
  });
}

/** Only the names of Reins's own tools, since an MCP server's may differ by case alone. */
function withToolsInLowerCase(read: Definition): Definition {
  const named = (tool: string): string => (known.includes(tool.toLowerCase()) ? tool.toLowerCase() : tool);
  for (const tools of [read.tools, read.mission?.limits.allowed_tools]) {
    tools?.splice(0, tools.length, ...tools.map(named));
  }
  for (const check of read.mission?.acceptance ?? []) {
    if (check.type === "required_tool") {
      check.tool = named(check.tool);
    }
  }
  return read;
}

function unknownTools({ tools = [], mission }: Definition): Remark[] {
  const remark = (tool: string, path: Path): Remark[] =>
    known.includes(tool) || isMcpToolName(tool)
      ? []
      : [{ path, message: `There is no tool "${tool}".${didYouMean(tool, known)}` }];
  return [
    ...tools.flatMap((tool, index) => remark(tool, ["tools", index])),
    ...(mission?.limits.allowed_tools ?? []).flatMap((tool, index) =>
      remark(tool, ["mission", "limits", "allowed_tools", index]),
    ),
    ...(mission?.acceptance ?? []).flatMap((check, index) =>
      check.type === "required_tool" ? remark(check.tool, ["mission", "acceptance", index, "tool"]) : [],
    ),
  ];
}
