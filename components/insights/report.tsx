"use client";

import type { ReactNode } from "react";
import { Link } from "@/components/ui/link";
import { Section } from "@/components/ui/page";
import { formatUsd } from "@/lib/base/money";
import { plural } from "@/lib/base/text";
import type { Cap, Figures, Grouping, Insights } from "@/lib/insights/schema";
import { BarFigure } from "./bar-figure";
import { causeLabels, measures } from "./measures";
import { TrendFigure } from "./trend-figure";
import { acceptanceTrend, formatSpend, spendTrend } from "./trends";

export const groupingLabels: Record<Grouping, string> = { agent: "Agent", revision: "Revision", model: "Model" };

const GRID = "grid gap-4 lg:grid-cols-2";

function Totals({ total }: { total: Figures }): ReactNode {
  const scripted = total.scripted_runs > 0 ? `, ${total.scripted_runs} of them scripted` : "";
  return (
    <Section
      title="In all"
      description={`${plural(total.runs, "run")}${scripted}. Simulations and replays are left out.`}
    >
      <dl className="grid grid-cols-2 gap-px overflow-hidden rounded-lg border bg-line lg:grid-cols-5">
        {measures.map(({ title, read }) => {
          const { value, text, basis } = read(total);
          return (
            <div key={title} className="bg-page p-3.5 tabular-nums max-lg:last:col-span-2">
              <dt className="text-muted text-xs">{title}</dt>
              <dd className={value === null ? "text-muted text-xl" : "font-semibold text-xl"}>{text}</dd>
              <dd className="text-muted text-xs">{basis}</dd>
            </div>
          );
        })}
      </dl>
    </Section>
  );
}

function Failures({ by, groups }: Insights): ReactNode {
  const readings = groups.flatMap(({ name, failures, runs }) =>
    failures.map(({ cause, count }) => ({
      name: `${causeLabels[cause]} · ${name}`,
      value: count,
      text: String(count),
      basis: `${plural(runs, "run")} in all`,
    })),
  );
  return (
    <BarFigure
      title="Causes of failure"
      definition="Runs that failed, by what stopped them, and proposals that failed the project's build or tests."
      columns={[`Cause and ${by}`, "Failures", "Runs"]}
      readings={readings.sort((a, b) => b.value - a.value)}
      colour="var(--color-danger)"
      empty="Nothing failed."
    />
  );
}

function Caps({ caps }: { caps: Cap[] }): ReactNode {
  const readings = caps.map((cap) => ({
    name: `${cap.agent_id ?? "The instance"}, ${cap.period === "day" ? "today" : "this month"}`,
    value: cap.cap_usd === 0 ? 1 : Math.min(cap.counted_usd / cap.cap_usd, 1),
    text: formatSpend(cap),
    basis: `cap ${formatUsd(cap.cap_usd)}`,
  }));
  return (
    <BarFigure
      title="Spend against caps"
      definition="How much of each daily and monthly cap is used now, whatever the period. Days are those of UTC."
      columns={["Of", "Spent", "Cap"]}
      readings={readings}
      most={1}
      empty={
        <>
          No cap is set. Give one to an agent, or to{" "}
          <Link href="/settings?tab=instance" className="link">
            the instance
          </Link>
          .
        </>
      }
    />
  );
}

export function Report({ insights }: { insights: Insights }): ReactNode {
  const { by, total, groups, days, caps } = insights;
  const dailyCap = caps.find(({ agent_id, period }) => agent_id === null && period === "day");
  return (
    <>
      <Totals total={total} />
      <Section title={`By ${by}`} description="Work that several had a hand in counts for each of them.">
        <div className={GRID}>
          {measures.map(({ read, appliesTo, ...measure }) => (
            <BarFigure
              {...measure}
              key={measure.title}
              columns={[groupingLabels[by], measure.title, "From"]}
              readings={groups.filter(appliesTo).map((group) => ({ name: group.name, ...read(group) }))}
            />
          ))}
          <Failures {...insights} />
        </div>
      </Section>
      <Section title="Activity and spend">
        <div className={GRID}>
          <TrendFigure trend={acceptanceTrend} days={days} />
          <TrendFigure trend={spendTrend} days={days} cap={dailyCap?.cap_usd} />
          <BarFigure
            title={`Runs by ${by}`}
            definition="The runs that began in the period, and what they cost."
            columns={[groupingLabels[by], "Runs", "Cost"]}
            readings={groups
              .filter(({ runs }) => runs > 0)
              .map(({ name, runs, spent_usd }) => ({
                name,
                value: runs,
                text: String(runs),
                basis: formatUsd(spent_usd),
              }))}
            empty="No run began."
          />
          <Caps caps={caps} />
        </div>
      </Section>
    </>
  );
}
