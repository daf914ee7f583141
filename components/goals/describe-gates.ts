import type { GoalSettings, ReviewPolicy } from "@/lib/projects/settings";

function decider(policy: ReviewPolicy, minutes: number, reviewer = "the reviewer agent"): string {
  const deciders: Record<ReviewPolicy, string> = {
    human_required: "a person",
    agent_approval: reviewer,
    hybrid: `${reviewer}, with a ${minutes}-minute countdown`,
  };
  return deciders[policy];
}

/** What stands between the work and the target branch, in a sentence or three. */
export function describeGates(settings: GoalSettings, hasTasks: boolean): string {
  const at = (gate: "task" | "workspace"): string =>
    decider(
      settings[`${gate}_review_policy`],
      settings[`${gate}_review_hybrid_timeout_minutes`],
      settings.reviewer_agent_id,
    );
  const checks = [settings.require_build && "build", settings.require_tests && "tests"].filter(Boolean);
  const sentences = [
    checks.length > 0 && `The ${checks.join(" and ")} must pass.`,
    hasTasks && `Each task's change is approved by ${at("task")}.`,
    `What lands is approved by ${at("workspace")}.`,
    settings.target === "candidate" && "It lands on the candidate branch, to be promoted later.",
  ];
  return sentences.filter(Boolean).join(" ");
}
