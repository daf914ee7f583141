import clsx from "clsx";
import { Sparkles } from "lucide-react";
import type { ReactNode } from "react";
import { Duration } from "@/components/ui/figures";
import type { StepView } from "@/lib/runs/schema";
import { Fold } from "./fold";
import { ReplyText, ReplyUsage } from "./reply";
import { type Span, spansOf } from "./spans";
import { CallDetail, CallLabel } from "./tool-call";

const TRACK = "relative w-16 shrink-0 md:w-2/5";
const FIGURE = "w-12 shrink-0 text-right text-muted text-xs";

function percent(ms: number, totalMs: number): string {
  return `${(100 * ms) / Math.max(totalMs, 1)}%`;
}

function SpanRow({ span: { step, startMs }, totalMs }: { span: Span; totalMs: number }): ReactNode {
  const { content, duration_ms } = step;
  const call = content.kind === "tool" ? content : null;
  const colour = call && (call.status === "succeeded" ? "bg-muted" : "bg-danger");
  const summary = (
    <>
      {call ? (
        <CallLabel call={call} />
      ) : (
        <span className="flex grow items-center gap-2">
          <Sparkles className="size-3.5 text-accent" />
          {content.kind === "reply" && content.turn ? "Message" : "Model call"}
          <span className="max-lg:hidden">{content.kind === "reply" && <ReplyUsage reply={content} />}</span>
        </span>
      )}
      <span aria-hidden className={clsx(TRACK, "self-stretch border-x")}>
        <span
          className={clsx("absolute inset-y-0 my-auto h-2.5 min-w-0.5 rounded-xs", colour ?? "bg-accent")}
          style={{ left: percent(startMs, totalMs), width: percent(duration_ms, totalMs) }}
        />
      </span>
      <span className={FIGURE}>
        <Duration ms={duration_ms} />
      </span>
    </>
  );
  return (
    <li className={clsx(call?.status === "denied" && "bg-danger-soft")}>
      <Fold summary={summary}>
        {call && <CallDetail call={call} />}
        {content.kind === "reply" && (
          <>
            <ReplyText reply={content} />
            <ReplyUsage reply={content} />
          </>
        )}
      </Fold>
    </li>
  );
}

export function Waterfall({ steps }: { steps: StepView[] }): ReactNode {
  const { spans, totalMs } = spansOf(steps);
  if (spans.length === 0) {
    return <p className="text-muted">The run ended before any call did.</p>;
  }
  return (
    <div className="overflow-hidden rounded-lg border">
      <div className="flex h-8 items-center gap-2 border-b bg-subtle px-3 text-muted text-xs">
        <span className="grow">Working time, with waits left out</span>
        <span className={clsx(TRACK, "flex justify-between")}>
          <span>0</span>
          <Duration ms={totalMs} />
        </span>
        <span className={FIGURE} />
      </div>
      <ol aria-label="Calls">
        {spans.map((span) => (
          <SpanRow key={span.step.id} span={span} totalMs={totalMs} />
        ))}
      </ol>
    </div>
  );
}
