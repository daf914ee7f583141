import type { Tone } from "@/components/ui/tone";
import type { Decision, Severity, SignalSource } from "@/lib/base/steering";

export const sources: Record<SignalSource, string> = {
  human: "A person",
  reviewer: "Reviewer agent",
  rai: "RAI",
  rubberduck: "Rubberduck",
  build_test: "Build & Test",
  agent: "Another agent",
  step: "Workflow step",
  coordinator: "Coordinator",
};

export const severities: Record<Severity, string> = {
  advisory: "Advisory",
  request_changes: "Request changes",
  blocking: "Blocking",
};

export const decisions: Record<Decision, { label: string; tone: Tone }> = {
  steered_in_place: { label: "Steered in place", tone: "active" },
  fresh_dispatch: { label: "Fresh dispatch", tone: "active" },
  proceeded: { label: "Proceeded", tone: "neutral" },
  advisory_noted: { label: "Advisory noted", tone: "neutral" },
};
