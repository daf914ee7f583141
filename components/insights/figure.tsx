"use client";

import clsx from "clsx";
import type { ReactNode } from "react";
import { useUrlChoice } from "@/components/ui/use-url-state";

export const VIEWS = ["charts", "tables"] as const;

type FigureProps = {
  title: string;
  definition: string;
  columns: string[];
  /** The first cell of a row names it. */
  rows: string[][];
  empty: ReactNode;
  children: ReactNode;
};

function Table({ title, columns, rows }: Pick<FigureProps, "title" | "columns" | "rows">): ReactNode {
  return (
    <table aria-label={title} className="w-full text-left text-sm tabular-nums">
      <thead className="text-muted text-xs">
        <tr>
          {columns.map((column) => (
            <th key={column} scope="col" className="pb-1.5 font-normal not-first:pl-3 not-first:text-right">
              {column}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, ...cells]) => (
          <tr key={name} className="border-t align-top">
            <th scope="row" className="wrap-anywhere py-1.5 font-normal">
              {name}
            </th>
            {cells.map((cell, index) => (
              <td key={columns[index + 1]} className="py-1.5 pl-3 text-right">
                {cell}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** A screen reader always gets the table, and the eye gets whichever view is chosen. */
export function Figure({ title, definition, columns, rows, empty, children }: FigureProps): ReactNode {
  const [view] = useUrlChoice("view", VIEWS);
  return (
    <figure className="relative flex min-w-0 flex-col gap-3 rounded-lg border p-3.5">
      <figcaption>
        <h3 className="font-medium">{title}</h3>
        <p className="text-muted text-xs">{definition}</p>
      </figcaption>
      {rows.length === 0 ? (
        <p className="my-auto py-6 text-center text-muted text-sm">{empty}</p>
      ) : (
        <>
          {view === "charts" && <div aria-hidden>{children}</div>}
          <div className={clsx(view === "charts" && "sr-only")}>
            <Table title={title} columns={columns} rows={rows} />
          </div>
        </>
      )}
    </figure>
  );
}
