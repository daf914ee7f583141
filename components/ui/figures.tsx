"use client";

import { type ReactNode, useEffect, useState } from "react";
import { formatUsd } from "@/lib/base/money";
import { formatElapsed, formatMoment, formatRelative } from "./format-time";

const TICK_MS = 30_000;

export function RelativeTime({ at }: { at: string }): ReactNode {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  return (
    <time dateTime={at} title={formatMoment(at)} className="whitespace-nowrap tabular-nums">
      {formatRelative(Date.parse(at) - now)}
    </time>
  );
}

export function Money({ usd }: { usd: number | null }): ReactNode {
  return <span className="tabular-nums">{formatUsd(usd)}</span>;
}

/** For a row, in which no label says that the figure is a cost. */
export function Cost({ usd }: { usd: number | null }): ReactNode {
  return usd === null ? <span className="whitespace-nowrap">Cost unknown</span> : <Money usd={usd} />;
}

export function Duration({ ms }: { ms: number }): ReactNode {
  return <span className="whitespace-nowrap tabular-nums">{formatElapsed(ms)}</span>;
}
