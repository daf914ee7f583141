import { parseDocument, stringify } from "yaml";
import { type StarterId, starterYaml } from "@/lib/agents/starters";
import { apiReference } from "./api-reference";
import { POST_NOTICE, READ_NOTICES } from "./noticeboard";

/** The id of both the sample's project and its provider. */
export const SAMPLE = "sample";

/** A part that is not in `cast` is saved by its own story. */
export const parts = [
  "coder",
  "planner",
  "reviewer",
  "reconciler",
  "writer",
  "editor",
  "triager",
  "clerk",
  "announcer",
  "generator",
] as const;

export type Part = (typeof parts)[number];

export function agentId(part: Part): string {
  return `${SAMPLE}-${part}`;
}

export function modelOf(part: Part): string {
  return `scripted-${part}`;
}

function fromStarter(part: Part & StarterId): string {
  const document = parseDocument(starterYaml(part, agentId(part), { provider: SAMPLE, model: modelOf(part) }));
  document.set("name", `Sample ${part}`);
  return document.toString({ lineWidth: 0 });
}

function withMission(
  part: Part,
  rest: { description: string; system_prompt: string; tools?: string[]; mission: object },
): string {
  const llm = { provider: SAMPLE, model: modelOf(part) };
  return stringify({ id: agentId(part), name: `Sample ${part}`, llm, ...rest }, { lineWidth: 0 });
}

const limits = { max_cost_usd: 0.25, max_duration: "2m", allowed_tools: [] };

/** Each sample agent's YAML, by its id. */
export const cast: Record<string, string> = {
  [agentId("coder")]: fromStarter("coder"),
  [agentId("planner")]: fromStarter("planner"),
  [agentId("reviewer")]: fromStarter("reviewer"),
  [agentId("reconciler")]: fromStarter("reconciler"),
  [agentId("generator")]: stringify({
    id: agentId("generator"),
    name: "Sample generator",
    description: "A command, with no model. It writes the API reference from the comments in the code.",
    harness: apiReference,
  }),
  [agentId("writer")]: withMission("writer", {
    description: "Turns a list of facts into release notes.",
    system_prompt:
      "Write release notes from the facts that you are given. Put what they leave out under Open questions.",
    mission: {
      goal: "Write release notes that invent nothing.",
      acceptance: [
        { id: "has-highlights", type: "output_regex", value: "(?im)^#+ highlights" },
        { id: "has-open-questions", type: "output_contains", value: "Open questions" },
        { id: "no-placeholders", type: "output_not_contains", value: "TODO" },
      ],
      limits,
    },
  }),
  [agentId("announcer")]: withMission("announcer", {
    description: "Posts to a noticeboard through MCP tools.",
    system_prompt: "Read the noticeboard, and post only what is not there yet.",
    tools: [READ_NOTICES, POST_NOTICE],
    mission: { acceptance: [{ id: "posted", type: "required_tool", tool: POST_NOTICE }] },
  }),
  [agentId("editor")]: withMission("editor", {
    description: "Checks a draft against the facts behind it.",
    system_prompt: "Check each statement in the draft against the facts. End with a line that starts with Verdict.",
    mission: {
      goal: "Let no unsupported statement through.",
      acceptance: [
        { id: "gives-verdict", type: "output_regex", value: "Verdict: (ready|revise)" },
        {
          id: "useful-to-readers",
          type: "business_outcome",
          claim: "A newcomer can tell from the notes what it does.",
        },
      ],
      limits,
    },
  }),
};
