"use client";

import { useMutation, useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import { ArrowRight, ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api/client";
import { Evidence, SideBySide, shortfallOf } from "@/components/regressions/evidence";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Money, RelativeTime } from "@/components/ui/figures";
import { List } from "@/components/ui/list";
import { Query } from "@/components/ui/query";
import { Segmented } from "@/components/ui/segmented";
import { Status } from "@/components/ui/status";
import { useUrlChoice } from "@/components/ui/use-url-state";
import { plural } from "@/lib/base/text";
import { type BacktestDetail, type BacktestResult, change } from "@/lib/releases/backtests/schema";

const FILTERS = ["all", "better", "worse", "dearer"] as const;

const labels = { all: "All", better: "Better", worse: "Worse", dearer: "Dearer" };

function Result({ result }: { result: BacktestResult }): ReactNode {
  const [open, setOpen] = useState(false);
  const { title, before, after } = result;
  const detail = result.change === "better" ? `It used to fail. ${shortfallOf(before)}` : shortfallOf(after);
  return (
    <li>
      <button
        type="button"
        data-row
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className="flex min-h-11 w-full items-center gap-2 px-3 py-2.5 text-left -outline-offset-2 hover:bg-subtle"
      >
        <ChevronRight className={clsx("size-3.5 text-muted transition-transform", open && "rotate-90")} />
        <span className="flex min-w-0 grow flex-col gap-x-6 gap-y-1 md:flex-row md:items-center">
          <span className="min-w-0 grow">
            <span className="block truncate font-medium">{title}</span>
            {detail && <span className="line-clamp-2 text-muted text-sm">{detail}</span>}
          </span>
          <span className="flex shrink-0 flex-wrap items-center gap-x-3 gap-y-1 text-muted text-sm md:flex-row-reverse">
            <Status of="backtest" value={result.change} />
            {result.dearer && <Badge title="It cost over a tenth more than before.">Dearer</Badge>}
            {after.run_id && after.verdict && (
              <span className="flex items-center gap-1">
                <Money usd={before.cost_usd} />
                <ArrowRight role="img" aria-label="to" className="size-3" />
                <Money usd={after.cost_usd} />
              </span>
            )}
          </span>
        </span>
      </button>
      {open && (
        <SideBySide className="border-t">
          <Evidence label="Before" evidence={before} />
          <Evidence label="This release" evidence={after} />
        </SideBySide>
      )}
    </li>
  );
}

function Progress({ backtest }: { backtest: BacktestDetail }): ReactNode {
  const cancel = useMutation(api.backtests.cancel.mutationOptions());
  const { id, status, counts, results } = backtest;
  const inputs = plural(results.length, "input");
  return (
    <div className="flex flex-wrap items-center gap-x-4 gap-y-1 text-muted">
      <span role="status">
        {status === "running" ? `${results.length - counts.pending} of ${inputs} done` : inputs}
        {counts.unknown > 0 && `, ${counts.unknown} not judged`}
      </span>
      <span>
        <Money usd={backtest.spent_usd} /> of <Money usd={backtest.max_cost_usd} />
      </span>
      <RelativeTime at={backtest.created_at} />
      {status === "running" && (
        <Button size="sm" permission="releases.manage" pending={cancel.isPending} onClick={() => cancel.mutate({ id })}>
          Cancel backtest
        </Button>
      )}
    </div>
  );
}

function Report({ backtest }: { backtest: BacktestDetail }): ReactNode {
  const [filter, setFilter] = useUrlChoice("backtest", FILTERS);
  const { status, counts, results } = backtest;
  const options = FILTERS.map((value) => ({
    value,
    label: `${labels[value]} ${value === "all" ? results.length : counts[value]}`,
  }));
  const fitting = results.filter(
    (one) => filter === "all" || (filter === "dearer" ? one.dearer : one.change === filter),
  );
  const rank = (one: BacktestResult): number => change.options.indexOf(one.change);
  // Rows stay still while verdicts arrive.
  const shown = status === "running" ? fitting : fitting.toSorted((a, b) => rank(a) - rank(b));
  return (
    <>
      <div className="flex justify-between gap-x-6 gap-y-3 max-md:flex-col md:flex-wrap">
        <Segmented label="Change" options={options} value={filter} onChange={setFilter} />
        <Progress backtest={backtest} />
      </div>
      {shown.length === 0 ? (
        <p className="text-muted">No input got {filter}.</p>
      ) : (
        <List label="Backtest results">
          {shown.map((result) => (
            <Result key={result.after.id} result={result} />
          ))}
        </List>
      )}
    </>
  );
}

export function Results({ id }: { id: string }): ReactNode {
  const backtest = useQuery(api.backtests.get.queryOptions({ input: { id } }));
  return <Query of={backtest}>{(one) => <Report backtest={one} />}</Query>;
}
