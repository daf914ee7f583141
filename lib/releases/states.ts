import { transitions } from "@/lib/base/transitions";
import type { ReleaseStage } from "@/prisma/generated/enums";

/** A person's judgement can skip stages. A retired release is stable again only when its successor is rolled back. */
export const releaseStages = transitions<ReleaseStage>("release", {
  snapshot: ["simulated", "candidate", "canary", "stable", "retired", "rolled_back"],
  simulated: ["candidate", "canary", "stable", "retired", "rolled_back"],
  candidate: ["canary", "stable", "retired", "rolled_back"],
  canary: ["stable", "retired", "rolled_back"],
  stable: ["retired", "rolled_back"],
  retired: ["stable", "rolled_back"],
  rolled_back: [],
});

/** The stages of a release that has had no traffic yet. */
export const beforeTraffic: ReleaseStage[] = ["snapshot", "simulated", "candidate"];

export function releaseName({ number }: { number: number }): string {
  return `v${number}`;
}
