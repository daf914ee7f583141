"use client";

import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import { plural } from "@/lib/base/text";
import { Figure } from "./figure";
import { type Day, spendTrend, type Trend } from "./trends";

const DayChart = dynamic(() => import("./day-chart"), { ssr: false });

export function TrendFigure({ trend, days, cap }: { trend: Trend; days: Day[]; cap?: number }): ReactNode {
  const { title, definition, columns, cells, appliesTo, empty, series } = trend;
  const rows = days.filter(appliesTo).map((day) => [day.day, ...cells(day)]);
  const drawn = series.filter(({ of }) => days.some((day) => of(day) !== null));
  const unknownDays = trend === spendTrend ? days.filter((day) => day.spent_usd === null).length : 0;
  return (
    <Figure title={title} definition={definition} columns={["Day", ...columns]} rows={rows} empty={empty}>
      <div className="h-44">
        <DayChart trend={trend} days={days} cap={cap} />
      </div>
      <div className="mt-2 flex flex-wrap gap-x-4 gap-y-1 text-muted text-xs">
        {drawn.map(({ label, colour, dashes }) => (
          <span key={label} className="flex items-center gap-1.5">
            <span className="w-3.5 border-t-2" style={{ borderColor: colour, borderStyle: dashes && "dashed" }} />
            {label}
          </span>
        ))}
        {unknownDays > 0 && <span>The true spend of {plural(unknownDays, "day")} is unknown.</span>}
      </div>
    </Figure>
  );
}
