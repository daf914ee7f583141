"use client";

import type { ReactNode } from "react";
import { Bar, BarChart, ResponsiveContainer, XAxis, YAxis } from "recharts";
import { still } from "@/components/ui/chart-look";

export type BarChartProps = { values: (number | null)[]; most?: number | undefined; colour: string };

const THICKNESS = 6;

/** One bar for each row of the list that lies over it, which holds the words. */
export default function Bars({ values, most, colour }: BarChartProps): ReactNode {
  const largest = most ?? Math.max(...values.map((value) => value ?? 0));
  return (
    <ResponsiveContainer>
      <BarChart
        layout="vertical"
        data={values.map((value) => ({ value }))}
        accessibilityLayer={false}
        margin={{ top: 0, right: 0, bottom: 0, left: 0 }}
      >
        <XAxis hide type="number" domain={[0, largest || 1]} allowDataOverflow />
        <YAxis hide type="category" />
        <Bar
          {...still}
          dataKey="value"
          barSize={THICKNESS}
          radius={THICKNESS / 2}
          fill={colour}
          minPointSize={(value) => (typeof value === "number" ? 2 : 0)}
          background={{ fill: "var(--color-hover)", radius: THICKNESS / 2 }}
        />
      </BarChart>
    </ResponsiveContainer>
  );
}
