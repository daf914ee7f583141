"use client";

import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import { Callout } from "@/components/ui/callout";
import type { Tone } from "@/components/ui/tone";
import { plural } from "@/lib/base/text";
import type { ArmView, CanaryEvidence, Verdict } from "@/lib/releases/schema";
import { arms, type Measure, measures } from "./measures";

const Chart = dynamic(() => import("./chart"), { ssr: false });

const verdictTones: Record<Verdict["kind"], Tone> = {
  undecided: "neutral",
  nothing_to_verify: "unsure",
  not_worse: "ok",
  worse: "danger",
};

function Reading({ measure: { of, intervalOf, format }, arm }: { measure: Measure; arm: ArmView }): ReactNode {
  const value = of(arm);
  if (value === null) {
    return <span className="text-muted leading-6">Unknown</span>;
  }
  return (
    <>
      <span className="font-semibold text-lg">{format(value)}</span>{" "}
      {intervalOf && <span className="text-muted text-xs">{intervalOf(arm).map(format).join(" to ")}</span>}
    </>
  );
}

function Figure({ measure, evidence }: { measure: Measure; evidence: CanaryEvidence }): ReactNode {
  return (
    <figure className="min-w-0 space-y-3 p-3.5">
      <figcaption className="font-medium">{measure.title}</figcaption>
      <dl className="grid grid-cols-2 gap-3 tabular-nums">
        {arms.map(({ arm, label, colour, dashes }) => (
          <div key={arm}>
            <dt className="flex items-center gap-1.5 text-muted text-xs">
              <span className="w-3.5 border-t-2" style={{ borderColor: colour, borderStyle: dashes && "dashed" }} />
              {label}
            </dt>
            <dd>
              <Reading measure={measure} arm={evidence[arm]} />
            </dd>
          </div>
        ))}
      </dl>
      <div className="h-36">
        <Chart measure={measure} series={evidence.series} />
      </div>
    </figure>
  );
}

function describeSamples({ samples, waiting, stable, canary }: CanaryEvidence): string {
  const others = Object.entries({
    cancelled: stable.cancelled + canary.cancelled,
    "with nothing to verify": stable.unverified + canary.unverified,
  }).flatMap(([kind, count]) => (count > 0 ? `, ${count} of them ${kind}` : []));
  const awaited = waiting > 0 ? ` Still running or in review: ${waiting}.` : "";
  return `${plural(samples, "sample")}${others.join("")}, each the first attempt at a task or a run.${awaited}`;
}

export function Evidence({ evidence }: { evidence: CanaryEvidence }): ReactNode {
  const { kind, headline, detail } = evidence.verdict;
  return (
    <div className="space-y-3">
      <Callout tone={verdictTones[kind]} title={headline}>
        {detail}
      </Callout>
      {evidence.samples > 0 && (
        <div className="grid rounded-lg border max-lg:divide-y lg:grid-cols-3 lg:divide-x">
          {measures.map((measure) => (
            <Figure key={measure.title} measure={measure} evidence={evidence} />
          ))}
        </div>
      )}
      {evidence.samples + evidence.waiting > 0 && <p className="text-muted text-xs">{describeSamples(evidence)}</p>}
    </div>
  );
}
