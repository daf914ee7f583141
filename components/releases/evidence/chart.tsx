"use client";

import type { ReactNode } from "react";
import { Area, CartesianGrid, ComposedChart, Line, ResponsiveContainer, Tooltip, XAxis, YAxis } from "recharts";
import { axis, still, tip } from "@/components/ui/chart-look";
import { plural } from "@/lib/base/text";
import type { Comparison } from "@/lib/releases/schema";
import { arms, type Measure } from "./measures";

export default function Chart({ measure, series }: { measure: Measure; series: Comparison[] }): ReactNode {
  const { title, of, intervalOf, format, most } = measure;
  return (
    <ResponsiveContainer>
      <ComposedChart data={series} aria-label={title} margin={{ top: 8, right: 8, bottom: 0, left: 0 }}>
        <CartesianGrid vertical={false} stroke="var(--color-line)" />
        <XAxis {...axis} dataKey="samples" type="number" domain={[0, "dataMax"]} allowDecimals={false} height={22} />
        <YAxis {...axis} domain={[0, most ?? "auto"]} tickFormatter={format} tickCount={3} width="auto" />
        <Tooltip
          {...tip}
          cursor={{ stroke: "var(--color-line-strong)" }}
          labelFormatter={(samples) => `After ${plural(Number(samples), "sample")}`}
          formatter={(value) => format(Number(value))}
        />
        {intervalOf &&
          arms.map(({ arm, colour }) => (
            <Area
              {...still}
              key={arm}
              dataKey={(point: Comparison) => (of(point[arm]) === null ? null : intervalOf(point[arm]))}
              fill={colour}
              fillOpacity={0.12}
              stroke="none"
              activeDot={false}
              tooltipType="none"
            />
          ))}
        {arms.map(({ arm, label, colour, dashes }) => (
          <Line
            {...still}
            key={arm}
            name={label}
            dataKey={(point: Comparison) => of(point[arm])}
            stroke={colour}
            strokeWidth={2}
            strokeDasharray={dashes}
            dot={false}
          />
        ))}
      </ComposedChart>
    </ResponsiveContainer>
  );
}
