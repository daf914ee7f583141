import clsx from "clsx";
import { Trophy } from "lucide-react";
import type { MouseEventHandler, ReactNode } from "react";
import { LineCounts } from "@/components/diffs/file-marks";
import { Prose } from "@/components/goals/prose";
import { Badge } from "@/components/ui/badge";
import { Button, ButtonLink } from "@/components/ui/button";
import { Duration, Money } from "@/components/ui/figures";
import { Link } from "@/components/ui/link";
import { Status } from "@/components/ui/status";
import type { Contender } from "@/lib/goals/exploration/comparison-schema";
import { Observed } from "./observed";

type Of = { contender: Contender };

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="min-w-0 border-t px-4 py-3">
      <h3 className="mb-1 text-muted text-xs">{title}</h3>
      {children}
    </div>
  );
}

function Figures({ contender }: Of): ReactNode {
  const { unit, duration_ms, proposal } = contender;
  const files = (
    <span className="flex flex-wrap items-baseline gap-x-2">
      {proposal?.file_count ?? 0}
      <LineCounts {...contender} />
    </span>
  );
  const figures = {
    Cost: <Money usd={unit.spent_usd} />,
    Time: <Duration ms={duration_ms} />,
    ...(contender.base_commit === null ? {} : { Files: proposal ? files : "–" }),
  };
  return (
    <dl className="grid grid-cols-3 gap-x-3 border-t px-4 py-3">
      {Object.entries(figures).map(([label, value]) => (
        <div key={label}>
          <dt className="text-muted text-xs">{label}</dt>
          <dd className="font-medium text-base tabular-nums">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

/** Grey, so that a claim never looks like a check that passed. */
function Confidence({ contender: { confidence } }: Of): ReactNode {
  if (confidence === null) {
    return <p className="text-muted">Not stated</p>;
  }
  return (
    <p className="flex items-center gap-3 tabular-nums">
      <span className="w-9 font-medium">{confidence}%</span>
      <span aria-hidden className="h-1.5 grow rounded-full bg-line">
        <span className="block h-full rounded-full bg-muted/70" style={{ width: `${confidence}%` }} />
      </span>
    </p>
  );
}

function Heading({ contender: { unit, name, model }, hasWon }: Of & { hasWon: boolean }): ReactNode {
  const isHeldUp = unit.status === "blocked" || unit.status === "paused";
  return (
    <header className="min-w-0 space-y-1.5 px-4 py-3">
      <div className="flex flex-wrap items-center gap-1.5">
        <h2 className="grow font-semibold text-base">
          <Link href={`/goals/${unit.goal_id}?unit=${unit.id}`} className="underline-offset-2 hover:underline">
            {name}
          </Link>
        </h2>
        {hasWon && (
          <Badge tone="ok">
            <Trophy />
            Winner
          </Badge>
        )}
        <Status of="unit" value={unit.status} reason={unit.reason} />
      </div>
      <p className="wrap-anywhere text-muted">
        {unit.agent_id}
        {model && (
          <>
            {" · "}
            <code className="text-fg text-xs">{model}</code>
          </>
        )}
      </p>
      {unit.constraint && (
        <p title={unit.constraint} className="line-clamp-4 whitespace-pre-line border-line-strong border-l-2 pl-2.5">
          {unit.constraint}
        </p>
      )}
      {isHeldUp && <p className="line-clamp-3 text-attention text-xs">{unit.reason}</p>}
    </header>
  );
}

type ContenderCardProps = Of & { hasWon: boolean; refusal: string | null; onPick: MouseEventHandler<HTMLElement> };

/** Its parts are rows of the grid around it, so that they line up with those of its neighbours. */
export function ContenderCard({ contender, hasWon, refusal, onPick }: ContenderCardProps): ReactNode {
  const { unit, name, summary, proposal, can_win } = contender;
  const runId = unit.run_ids.at(-1);
  return (
    <article
      id={unit.id}
      aria-label={name}
      className={clsx(
        "row-span-6 grid grid-cols-1 grid-rows-subgrid gap-0 rounded-lg border",
        hasWon && "border-ok/50",
      )}
    >
      <Heading contender={contender} hasWon={hasWon} />
      <Figures contender={contender} />
      <Part title="Checks and evidence, run by Reins">
        <Observed contender={contender} />
      </Part>
      <Part title="Confidence, the agent's own claim">
        <Confidence contender={contender} />
      </Part>
      <Part title="Summary">
        {summary ? (
          <Prose label={`Summary of ${name}`} text={summary} />
        ) : (
          <p className="text-muted">It has left none.</p>
        )}
      </Part>
      <footer className="flex flex-wrap items-center gap-1 border-t p-2 empty:invisible">
        {proposal && (
          <ButtonLink href={`/reviews/${proposal.id}`} variant="ghost">
            Review
          </ButtonLink>
        )}
        {runId && (
          <ButtonLink href={`/runs/${runId}/replay`} variant="ghost">
            Replay
          </ButtonLink>
        )}
        {can_win && (
          <Button
            variant="primary"
            permission="proposals.decide"
            refusal={refusal}
            onClick={onPick}
            className="ml-auto"
          >
            <Trophy />
            Pick Winner
          </Button>
        )}
      </footer>
    </article>
  );
}
