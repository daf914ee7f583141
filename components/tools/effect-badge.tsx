import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { Tone } from "@/components/ui/tone";
import type { CallEffect } from "@/lib/base/call-effect";

export const effects: Record<CallEffect, { label: string; tone: Tone; explanation: string }> = {
  simulated: {
    label: "Simulated",
    tone: "unsure",
    explanation: "It was not sent. A simulation runs only tools that an admin marked read-only.",
  },
  answered: {
    label: "Not undoable",
    tone: "neutral",
    explanation: "It went to an outside server. Reins cannot undo it.",
  },
  unknown: {
    label: "Outcome unknown",
    tone: "unsure",
    explanation: "It was sent, and the run ended with no answer. Reins cannot undo it, and does not repeat it.",
  },
  happened: {
    label: "Not undoable",
    tone: "neutral",
    explanation: "No answer came, and a person found that it took effect. Reins cannot undo it.",
  },
  not_happened: { label: "No effect", tone: "neutral", explanation: "It changed nothing outside." },
  not_repeated: {
    label: "Not repeated",
    tone: "neutral",
    explanation: "An earlier attempt at this work had made the same call, so it was not sent again.",
  },
};

export function EffectBadge({ effect }: { effect: CallEffect }): ReactNode {
  const { label, tone, explanation } = effects[effect];
  return (
    <Badge tone={tone} title={explanation}>
      {label}
    </Badge>
  );
}
