"use client";

import { useVirtualizer } from "@tanstack/react-virtual";
import clsx from "clsx";
import { type ReactNode, useMemo, useRef, useState } from "react";
import { Input } from "@/components/ui/field";
import { statuses } from "@/components/ui/statuses";
import type { UnitView } from "@/lib/goals/schema";
import { INSPECTOR_ID } from "../inspector";
import { useUnits } from "../units";
import { inTreeOrder } from "./family";
import { gistOf, UnitCost, UnitIcon } from "./unit-card";

const ROW_PX = 56;
const INDENT_PX = 20;
const SEARCHED_FROM = 12;

function matches({ title, key, status }: UnitView, search: string): boolean {
  return `${title} ${key} ${statuses.unit[status].label}`.toLowerCase().includes(search.trim().toLowerCase());
}

function UnitRow({ unit, depth }: { unit: UnitView; depth: number }): ReactNode {
  const { selected, select } = useUnits();

  function open(): void {
    select(unit.id);
    requestAnimationFrame(() => document.getElementById(INSPECTOR_ID)?.scrollIntoView({ block: "nearest" }));
  }

  return (
    <button
      type="button"
      data-row
      aria-pressed={selected?.id === unit.id}
      onClick={open}
      className="flex size-full items-center gap-3 px-3.5 text-left -outline-offset-2 hover:bg-subtle aria-pressed:bg-accent-soft"
    >
      <span style={{ marginLeft: depth * INDENT_PX }} className="flex">
        <UnitIcon unit={unit} />
      </span>
      <span className="min-w-0 grow">
        <span className="block truncate font-medium">{unit.title}</span>
        <span className="block truncate text-muted text-xs">{gistOf(unit)}</span>
      </span>
      <span className="text-muted text-xs">
        <UnitCost unit={unit} />
      </span>
    </button>
  );
}

export function UnitList({ rootId }: { rootId: string }): ReactNode {
  const { byId } = useUnits();
  const box = useRef<HTMLDivElement>(null);
  const [search, setSearch] = useState("");
  const rows = useMemo(
    () => inTreeOrder(byId.values(), rootId).filter(({ unit }) => matches(unit, search)),
    [byId, rootId, search],
  );
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => box.current,
    estimateSize: () => ROW_PX,
    overscan: 5,
  });
  return (
    <>
      {byId.size > SEARCHED_FROM && (
        <div className="border-b p-2">
          <Input
            type="search"
            aria-label="Find a task"
            placeholder="Find a task by title, id or status"
            value={search}
            onChange={(event) => setSearch(event.target.value)}
          />
        </div>
      )}
      {rows.length === 0 && <p className="p-6 text-center text-muted">No task matches. Try fewer words.</p>}
      <div ref={box} className="max-h-91 overflow-y-auto">
        <ul aria-label="Tasks" style={{ height: list.getTotalSize() }} className="relative">
          {list.getVirtualItems().map(({ index, start }) => {
            const row = rows[index];
            return (
              row && (
                <li
                  key={row.unit.id}
                  style={{ top: start, height: ROW_PX }}
                  className={clsx("absolute inset-x-0", index > 0 && "border-t")}
                >
                  <UnitRow {...row} />
                </li>
              )
            );
          })}
        </ul>
      </div>
    </>
  );
}
