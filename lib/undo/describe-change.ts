import type { ChangeStepStatus } from "@/prisma/generated/enums";

type Step = { position: number; status: ChangeStepStatus };

const list = new Intl.ListFormat("en");

/** Says which steps are in effect: "Steps 1 and 2 of 3 are applied." */
export function describeProgress(steps: Step[]): string {
  const applied = steps.filter(({ status }) => status === "applied").map(({ position }) => String(position));
  if (applied.length === 0) {
    return "No step is known to be applied.";
  }
  const [noun, verb] = applied.length === 1 ? ["Step", "is"] : ["Steps", "are"];
  return `${noun} ${list.format(applied)} of ${steps.length} ${verb} applied.`;
}
