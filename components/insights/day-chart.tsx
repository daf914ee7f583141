"use client";

import type { ReactNode } from "react";
import {
  Bar,
  CartesianGrid,
  ComposedChart,
  Line,
  ReferenceLine,
  ResponsiveContainer,
  Tooltip,
  XAxis,
  YAxis,
} from "recharts";
import { axis, still, tip } from "@/components/ui/chart-look";
import { type Day, formatDay, type Trend } from "./trends";

export default function DayChart({ trend, days, cap }: { trend: Trend; days: Day[]; cap?: number }): ReactNode {
  const { series, shape, format, most } = trend;
  return (
    <ResponsiveContainer>
      <ComposedChart data={days} accessibilityLayer={false} margin={{ top: 8, right: 8, bottom: 0, left: 0 }}>
        <CartesianGrid vertical={false} stroke="var(--color-line)" />
        <XAxis {...axis} dataKey="day" tickFormatter={formatDay} minTickGap={32} height={22} />
        <YAxis {...axis} domain={[0, most ?? "auto"]} tickFormatter={format} tickCount={3} width="auto" />
        <Tooltip
          {...tip}
          cursor={{ stroke: "var(--color-line-strong)" }}
          labelFormatter={(day) => formatDay(String(day))}
          formatter={(value) => format(Number(value))}
        />
        {series.map(({ label, colour, dashes, of }) =>
          shape === "bars" ? (
            <Bar {...still} key={label} name={label} dataKey={of} stackId="day" fill={colour} maxBarSize={24} />
          ) : (
            <Line
              {...still}
              key={label}
              name={label}
              dataKey={of}
              stroke={colour}
              strokeWidth={2}
              strokeDasharray={dashes}
              dot={{ r: dashes ? 1.5 : 3, fill: colour, strokeDasharray: "none" }}
              connectNulls
            />
          ),
        )}
        {cap !== undefined && (
          <ReferenceLine
            y={cap}
            ifOverflow="extendDomain"
            stroke="var(--color-danger)"
            strokeDasharray="4 4"
            label={{ ...axis.tick, value: `Daily cap, ${format(cap)}`, position: "insideTopLeft" }}
          />
        )}
      </ComposedChart>
    </ResponsiveContainer>
  );
}
