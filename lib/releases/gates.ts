import { ReinsError } from "@/lib/base/errors";
import { plural } from "@/lib/base/text";
import type { Reader } from "@/lib/platform/db/connection";
import type { Release } from "@/prisma/generated/client";
import { trialOf } from "./canary/trial";
import { countGoodRuns, hasGoodCandidateRun } from "./good-runs";
import { regressionStanding } from "./regressions/gate";
import { releaseOn } from "./release";
import { isSimulated } from "./release-runs";
import type { ReleaseGate, ReleaseView, Requirement } from "./schema";
import { beforeTraffic, releaseName } from "./states";

const FIRST_RELEASE_RUNS = 5;

async function simulation(reader: Reader, release: Release): Promise<Requirement> {
  const met = await isSimulated(reader, release);
  return { id: "simulation", met, text: met ? "A simulation succeeded" : "Needs a successful simulation" };
}

async function candidateRun(reader: Reader, release: Release): Promise<Requirement> {
  const met = await hasGoodCandidateRun(reader, release);
  const text = met ? "A candidate run is verified or accepted" : "Needs a candidate run that is verified or accepted";
  return { id: "candidate_run", met, text };
}

async function realRuns(reader: Reader, release: Release): Promise<Requirement> {
  const count = await countGoodRuns(reader, release);
  const met = count >= FIRST_RELEASE_RUNS;
  const text = met
    ? `${count} real runs are verified or accepted`
    : `Needs ${FIRST_RELEASE_RUNS} real runs that are verified or accepted, and has ${count}`;
  return { id: "real_runs", met, text };
}

async function regressions(reader: Reader, release: Release): Promise<Requirement> {
  const { total, failing, pending } = await regressionStanding(reader, release);
  const checks = plural(total, "accepted regression check");
  if (failing + pending === 0) {
    return {
      id: "regressions",
      met: true,
      text: total > 0 ? `Passes ${checks}` : "Has no accepted regression check to pass",
    };
  }
  const lacks = failing > 0 ? `fails ${failing}` : `has no result for ${pending}`;
  return { id: "regressions", met: false, text: `Needs to pass ${checks}, and ${lacks}` };
}

function canary(release: Release): Requirement {
  const met = release.trial !== null && trialOf(release).provedAt !== null;
  const text = met ? "Its canary is not worse than stable" : "Needs a canary that proves not worse than stable";
  return { id: "canary", met, text };
}

function gateOf(requirements: Requirement[]): ReleaseGate {
  return { open: requirements.every(({ met }) => met), requirements };
}

export async function canaryGate(reader: Reader, release: Release): Promise<ReleaseGate> {
  return gateOf([
    await simulation(reader, release),
    await candidateRun(reader, release),
    await regressions(reader, release),
  ]);
}

export async function promotionGate(reader: Reader, release: Release): Promise<ReleaseGate> {
  const checks = await regressions(reader, release);
  if (await releaseOn(reader, release.agentId, "stable")) {
    return gateOf([checks, canary(release)]);
  }
  return gateOf([await simulation(reader, release), await realRuns(reader, release), checks]);
}

/** The gates that a release still has ahead. A first release has no stable to compare with, and so no canary. */
export async function gatesOf(reader: Reader, release: Release): Promise<ReleaseView["gates"]> {
  const early = beforeTraffic.includes(release.stage);
  const comparable = early && (await releaseOn(reader, release.agentId, "stable")) !== null;
  return {
    canary: comparable ? await canaryGate(reader, release) : null,
    promote: early || release.stage === "canary" ? await promotionGate(reader, release) : null,
  };
}

/** Answers null for an open gate, and otherwise the person's reason with all that it sets aside. */
export function passGate(release: Release, gate: ReleaseGate, overrideReason: string | undefined): string | null {
  if (gate.open) {
    return null;
  }
  const needs = gate.requirements.flatMap(({ met, text }) => (met ? [] : `${text}.`)).join(" ");
  if (overrideReason === undefined) {
    throw new ReinsError(
      "conflict",
      `${releaseName(release)} is not ready. ${needs} Meet that first, or give override_reason.`,
    );
  }
  return `${overrideReason}\nSet aside: ${needs}`;
}
