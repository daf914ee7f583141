import { shortHash } from "@/lib/base/hashes";
import { formatUsd } from "@/lib/base/money";
import { plural } from "@/lib/base/text";
import type { CheckEvidence, CheckView } from "@/lib/releases/regressions/schema";
import type { Expectation } from "@/lib/releases/replays/schema";
import { releaseName } from "@/lib/releases/states";

export const causes: Record<CheckView["cause"], string> = {
  failed_check: "Failed check",
  broken_limit: "Broken limit",
  required_check: "Failed build or tests",
  rejected: "Rejected proposal",
  reverted: "Reverted proposal",
};

export type Demand = { label: string; value: string };

function demandOf(check: Expectation["acceptance"][number]): Demand {
  switch (check.type) {
    case "output_contains":
      return { label: "The output contains", value: check.value };
    case "output_not_contains":
      return { label: "The output does not contain", value: check.value };
    case "output_regex":
      return { label: "The output matches", value: check.value };
    case "output_json_schema":
      return { label: "The output fits", value: JSON.stringify(check.schema) };
    case "required_tool":
      return { label: "A call succeeds to", value: check.tool };
    case "max_duration":
      return { label: "It takes at most", value: check.duration };
    case "max_cost":
      return { label: "It costs at most", value: formatUsd(check.cost_usd) };
    case "command_succeeds":
      return { label: "This command succeeds", value: check.command };
    case "business_outcome":
      return { label: "A person attests that", value: check.claim };
  }
}

export function demandsOf({ acceptance, limits }: Expectation): Demand[] {
  const { max_cost_usd, max_duration, max_turns, allowed_tools } = limits;
  return [
    ...acceptance.map(demandOf),
    ...(max_cost_usd === undefined ? [] : [{ label: "It costs at most", value: formatUsd(max_cost_usd) }]),
    ...(max_duration ? [{ label: "It takes at most", value: max_duration }] : []),
    ...(max_turns ? [{ label: "It takes at most", value: plural(max_turns, "turn") }] : []),
    ...(allowed_tools ? [{ label: "The tools that it may call", value: allowed_tools.join(", ") || "none" }] : []),
  ];
}

export function revisionName({ release, revision }: CheckEvidence): string {
  return release ? releaseName(release) : `revision ${shortHash(revision)}`;
}
