"use client";

import { type ReactNode, useEffect, useState } from "react";
import { formatElapsed } from "@/components/ui/format-time";

const TICK_MS = 250;

function secondsUntil(at: string): number {
  return Math.max(0, Math.ceil((Date.parse(at) - Date.now()) / 1000));
}

export function TimeLeft({ until }: { until: string }): ReactNode {
  const [seconds, setSeconds] = useState(() => secondsUntil(until));
  useEffect(() => {
    const timer = setInterval(() => setSeconds(secondsUntil(until)), TICK_MS);
    return () => clearInterval(timer);
  }, [until]);
  return (
    <span role="timer" aria-live="off" className="tabular-nums">
      {seconds === 0 ? "a moment" : formatElapsed(seconds * 1000)}
    </span>
  );
}
