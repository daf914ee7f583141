"use client";

import dynamic from "next/dynamic";
import type { ReactNode } from "react";
import { Figure } from "./figure";
import type { Reading } from "./measures";

const Bars = dynamic(() => import("./bar-chart"), { ssr: false });

const MOST_BARS = 8;

type BarFigureProps = {
  title: string;
  definition: string;
  columns: [name: string, text: string, basis: string];
  readings: (Reading & { name: string })[];
  empty: ReactNode;
  most?: number | undefined;
  colour?: string;
};

export function BarFigure({ readings, most, colour = "var(--color-accent)", ...figure }: BarFigureProps): ReactNode {
  const drawn = readings.slice(0, MOST_BARS);
  return (
    <Figure {...figure} rows={readings.map(({ name, text, basis }) => [name, text, basis])}>
      <div className="relative">
        <div className="absolute inset-x-0 top-1 h-full">
          <Bars values={drawn.map(({ value }) => value)} most={most} colour={colour} />
        </div>
        {drawn.map(({ name, text, basis }) => (
          <div key={name} className="relative flex h-11 items-baseline gap-2 text-sm tabular-nums">
            <span title={name} className="grow truncate">
              {name}
            </span>
            <span title={basis} className="shrink-4 truncate text-muted text-xs">
              {basis}
            </span>
            <span className="shrink-0 font-medium">{text}</span>
          </div>
        ))}
      </div>
      {readings.length > MOST_BARS && (
        <p className="text-muted text-xs">Its table has {readings.length - MOST_BARS} more.</p>
      )}
    </Figure>
  );
}
