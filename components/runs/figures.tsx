import type { ReactNode } from "react";
import { Duration, Money } from "@/components/ui/figures";
import type { ProofView } from "@/lib/proofs/schema";
import type { RunView } from "@/lib/runs/schema";
import { spellTokens } from "./reply";

function Figures({ figures }: { figures: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="grid grid-cols-2 gap-px overflow-hidden rounded-lg border bg-line md:auto-cols-auto md:grid-flow-col md:grid-cols-none">
      {Object.entries(figures).map(([label, value]) => (
        <div key={label} className="bg-page px-3.5 py-2.5 max-md:last:odd:col-span-2">
          <dt className="text-muted text-xs">{label}</dt>
          <dd className="font-medium text-base tabular-nums">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function ProofFigures({ proof }: { proof: ProofView }): ReactNode {
  const { duration_ms, cost_usd, tokens, model_calls, tool_calls, harness } = proof;
  const figures = {
    "Working time": <Duration ms={duration_ms} />,
    Cost: <Money usd={cost_usd} />,
    ...(harness?.reported_cost_usd ? { "Cost it reported": <Money usd={harness.reported_cost_usd} /> } : {}),
    Tokens: tokens ? spellTokens(tokens.input, tokens.output) : "unknown",
    Calls: harness ? `${tool_calls} reported` : `${model_calls} model, ${tool_calls} tool`,
  };
  return <Figures figures={figures} />;
}

export function FiguresSoFar({ run }: { run: RunView }): ReactNode {
  const figures = {
    "Working time so far": <Duration ms={run.duration_ms} />,
    "Cost so far": <Money usd={run.cost_usd} />,
    "Tokens counted": run.tokens.toLocaleString("en"),
  };
  return <Figures figures={figures} />;
}
