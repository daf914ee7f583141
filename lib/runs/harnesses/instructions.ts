import type { Definition } from "@/lib/agents/definition";
import type { AcceptanceCheck } from "@/lib/agents/mission";

/** Only checks that the agent can act on. Telling it of a forbidden phrase would put the phrase in its mouth. */
function standardOf(check: AcceptanceCheck): string[] {
  switch (check.type) {
    case "output_json_schema":
      return [`Your last reply must be only JSON that fits this schema: ${JSON.stringify(check.schema)}`];
    case "command_succeeds":
      return [`This command must succeed on your final files: ${check.command}`];
    default:
      return [];
  }
}

/** What a definition tells its agent, in paragraphs of which some may be empty. */
export function instructionsOf({ system_prompt, mission }: Definition): string[] {
  const goal = mission?.goal ? `Your mission: ${mission.goal}` : "";
  return [system_prompt.trim(), goal, ...(mission?.acceptance ?? []).flatMap(standardOf)];
}
