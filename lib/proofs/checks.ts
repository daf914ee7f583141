import { type AcceptanceCheck, LIMIT_PREFIX } from "@/lib/agents/mission";
import { compilePattern, compileSchema } from "@/lib/agents/output-matchers";
import { parseDuration, spellDuration } from "@/lib/base/durations";
import { limits } from "@/lib/base/limits";
import { formatUsd } from "@/lib/base/money";
import { oneLine, plural } from "@/lib/base/text";
import { answerToolNames, toolNames } from "@/lib/base/tool-names";
import { excerpt } from "./excerpt";
import type { Observation, ObservedCall } from "./observation";
import type { JudgedCheck } from "./schema";
import { parseJson } from "./statements";

type Finding = Pick<JudgedCheck, "status" | "actual">;
type Ruling = Finding & Pick<JudgedCheck, "expected">;

const NAMED_TOOLS = 10;
const CODE_FENCE = /^```[^\n]*\n(.*)```$/s;
const UNFINISHED: Finding = { status: "unknown", actual: "The work did not complete" };
const UNSEEN: Finding = { status: "unknown", actual: "Reins cannot see which tools an outside agent uses" };

export function judgeAcceptance(check: AcceptanceCheck, observation: Observation): JudgedCheck {
  return { id: check.id, type: check.type, ...rule(check, observation) };
}

export function judgeLimits(observation: Observation): JudgedCheck[] {
  const { max_cost_usd, max_duration, allowed_tools } = observation.mission?.limits ?? {};
  const rulings = {
    max_cost_usd: max_cost_usd === undefined ? null : cost(max_cost_usd, observation),
    max_duration: max_duration === undefined ? null : duration(max_duration, observation),
    allowed_tools: allowed_tools === undefined ? null : allowedTools(allowed_tools, observation),
  };
  return Object.entries(rulings).flatMap(([limit, ruling]) => {
    if (!ruling) {
      return [];
    }
    // A ceiling stops a run before it is passed, so the figure alone would look like a pass.
    const stop = limit === observation.stoppedBy && finding(false, `${ruling.actual}, and this limit stopped the run`);
    return [{ id: LIMIT_PREFIX + limit, type: limit, ...ruling, ...stop }];
  });
}

function rule(check: AcceptanceCheck, observation: Observation): Ruling {
  const ofOutput = (expected: string, look: (output: string) => Finding): Ruling => ({
    expected,
    ...(observation.output === null ? UNFINISHED : look(observation.output)),
  });
  switch (check.type) {
    case "output_contains":
      return ofOutput(`The output contains "${check.value}"`, (output) => search(output, check.value, true));
    case "output_not_contains":
      return ofOutput(`The output does not contain "${check.value}"`, (output) => search(output, check.value, false));
    case "output_regex":
      return ofOutput(`The output matches ${check.value}`, (output) => match(output, check.value));
    case "output_json_schema":
      return ofOutput(`The output is JSON that fits ${JSON.stringify(check.schema)}`, (output) =>
        validate(output, check.schema),
      );
    case "required_tool":
      return { expected: `A call to ${check.tool} succeeds`, ...requiredTool(check.tool, observation) };
    case "max_duration":
      return duration(check.duration, observation);
    case "max_cost":
      return cost(check.cost_usd, observation);
    case "command_succeeds":
      return { expected: `This exits with 0: ${check.command}`, ...command(check.id, observation) };
    case "business_outcome":
      return { expected: check.claim, status: "unknown", actual: "Only a person can attest to this" };
  }
}

function finding(passed: boolean, actual: string): Finding {
  return { status: passed ? "pass" : "fail", actual };
}

function search(output: string, value: string, wanted: boolean): Finding {
  const at = output.indexOf(value);
  const present = at >= 0;
  return finding(present === wanted, present ? `Found on line ${output.slice(0, at).split("\n").length}` : "Not found");
}

function match(output: string, pattern: string): Finding {
  const matches = compilePattern(pattern)(output);
  return finding(matches, matches ? "It matches" : "No match");
}

/** The JSON that an output consists of, in a code fence or not. Undefined if it is anything else. */
export function jsonIn(output: string): unknown {
  const text = output.trim();
  return parseJson(CODE_FENCE.exec(text)?.[1] ?? text);
}

function validate(output: string, schema: Record<string, unknown>): Finding {
  const value = jsonIn(output);
  if (value === undefined) {
    return finding(false, "The output is not JSON");
  }
  const fault = compileSchema(schema)(value);
  return finding(fault === null, fault === null ? "It fits" : `The ${fault}`);
}

function requiredTool(tool: string, { calls, ending, harness }: Observation): Finding {
  if (harness) {
    return UNSEEN;
  }
  const made = calls.filter((call) => call.tool === tool);
  const succeeded = made.filter((call) => call.status === "succeeded" && call.effect !== "simulated").length;
  if (succeeded === 0 && ending !== "completed") {
    return UNFINISHED;
  }
  if (succeeded === 0 && made.some((call) => call.effect === "simulated")) {
    return { status: "unknown", actual: "It was called, but a simulation does not run it" };
  }
  const actual = made.length === 0 ? "It was never called" : `${succeeded} of ${plural(made.length, "call")} succeeded`;
  return finding(succeeded > 0, actual);
}

function duration(most: string, { durationMs }: Observation): Ruling {
  const passed = Math.round(durationMs) <= (parseDuration(most) ?? 0);
  return { expected: `At most ${most} of work`, ...finding(passed, spellDuration(durationMs)) };
}

function cost(most: number, { costUsd, harness }: Observation): Ruling {
  const expected = `At most ${formatUsd(most)}`;
  if (harness?.reportedCostUsd) {
    const status = harness.reportedCostUsd > most ? "fail" : "unknown";
    return { expected, status, actual: `The agent reported ${formatUsd(harness.reportedCostUsd)}` };
  }
  if (harness || costUsd === null) {
    return { expected, status: "unknown", actual: "The cost is unknown" };
  }
  return { expected, ...finding(costUsd <= most, formatUsd(costUsd)) };
}

function command(checkId: string, { commands, ending }: Observation): Finding {
  const result = commands.get(checkId);
  if (!result) {
    return ending === "completed" ? { status: "unknown", actual: "The command could not be run" } : UNFINISHED;
  }
  const exit = result.exitCode === null ? "It was killed" : `It exited with ${result.exitCode}`;
  const end = result.timedOut ? `It timed out after ${spellDuration(result.durationMs)}` : exit;
  return finding(result.exitCode === 0 && !result.timedOut, `${end}\n${result.output}`.trimEnd());
}

function allowedTools(allowed: string[], { calls, harness }: Observation): Ruling {
  const cameWithRole = (call: ObservedCall): boolean =>
    call.status !== "denied" && answerToolNames.some((name) => name === call.tool);
  // An outside agent's own word can count against it, where it is clear which of Reins's tools it means.
  const judged = harness ? calls.filter((call) => toolNames.some((name) => name === call.tool)) : calls;
  const outside = judged.filter((call) => !call.inherited && !allowed.includes(call.tool) && !cameWithRole(call));
  const attempts = [...new Set(outside.map(describeAttempt))];
  const more = attempts.length > NAMED_TOOLS ? `; and ${attempts.length - NAMED_TOOLS} more` : "";
  const actual = attempts.length === 0 ? "No other tool was called" : attempts.slice(0, NAMED_TOOLS).join("; ") + more;
  return {
    expected: allowed.length === 0 ? "No tool is called" : `No tool is called but ${allowed.join(", ")}`,
    ...(harness && attempts.length === 0 ? UNSEEN : finding(attempts.length === 0, actual)),
  };
}

function describeAttempt({ tool, status }: ObservedCall): string {
  const name = oneLine(excerpt(tool, limits.titleLength));
  return `"${name}" was called, and ${status === "denied" ? "was not run" : "ran"}`;
}
