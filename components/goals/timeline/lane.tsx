"use client";

import clsx from "clsx";
import type { ReactNode } from "react";
import { UnitName, useUnits } from "../units";

type LaneProps = {
  unitId: string | null;
  /** The row before it is about another unit. */
  turns: boolean;
  children: ReactNode;
};

/** Says which unit a row is about: in a column beside it, or on a phone above it. */
export function Lane({ unitId, turns, children }: LaneProps): ReactNode {
  const { byId, tree } = useUnits();
  if (byId.size === 1) {
    return children;
  }
  const { id, kind, status } = tree.top.unit;
  const wasReplaced = unitId === id && status === "superseded" && kind !== "experiment";
  return (
    <div className="md:flex">
      <div
        className={clsx(
          "flex shrink-0 items-start pt-0.5 pl-3.5 text-xs md:w-36 md:border-r md:pr-3",
          turns ? "max-md:mt-1 max-md:border-t max-md:pr-3.5" : "max-md:hidden",
        )}
      >
        {turns &&
          (unitId !== null && unitId !== id ? (
            <UnitName id={unitId} />
          ) : (
            <span className="py-1 text-muted">{wasReplaced ? "The original" : "The whole goal"}</span>
          ))}
      </div>
      {children}
    </div>
  );
}
