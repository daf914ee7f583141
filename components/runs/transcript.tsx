import clsx from "clsx";
import { CircleX, FoldVertical, Inbox, ListChecks, LoaderCircle, MessageSquare, Plug, Sparkles } from "lucide-react";
import { memo, type ReactNode } from "react";
import { Duration } from "@/components/ui/figures";
import { LogView } from "@/components/ui/log-view";
import type { StepView } from "@/lib/runs/schema";
import { Fold } from "./fold";
import { Plan } from "./plan";
import { ReplyText, ReplyUsage } from "./reply";
import { CallDetail, CallLabel } from "./tool-call";

const inputs = { task: { title: "Task", icon: <Inbox /> }, feedback: { title: "Feedback", icon: <MessageSquare /> } };

type TurnProps = { icon: ReactNode; title: string; aside?: ReactNode; children?: ReactNode };

function Turn({ icon, title, aside, children }: TurnProps): ReactNode {
  return (
    <li className="not-first:mt-6 grid grid-cols-[1.5rem_minmax(0,1fr)] gap-x-3 gap-y-1.5">
      <span className="grid size-6 place-items-center rounded-full border bg-subtle text-muted *:size-3.5">{icon}</span>
      <p className="flex flex-wrap items-center justify-between gap-x-3 font-medium *:font-normal">
        {title}
        {aside}
      </p>
      <div className="col-start-2 space-y-2 empty:hidden">{children}</div>
    </li>
  );
}

const Step = memo(function Step({ step: { content, duration_ms } }: { step: StepView }): ReactNode {
  switch (content.kind) {
    case "input": {
      const { title, icon } = inputs[content.origin];
      return (
        <Turn icon={icon} title={title}>
          <LogView label={title} text={content.text} from="start" />
        </Turn>
      );
    }
    case "reply":
      return (
        <Turn icon={<Sparkles className="text-accent" />} title="Agent" aside={<ReplyUsage reply={content} />}>
          <ReplyText reply={content} />
        </Turn>
      );
    case "tool": {
      const summary = (
        <>
          <CallLabel call={content} />
          <span className="text-muted text-xs">
            <Duration ms={duration_ms} />
          </span>
        </>
      );
      const denied = content.status === "denied" && "border-danger/30 bg-danger-soft";
      return (
        <li className={clsx("mt-2 ml-9 overflow-hidden rounded-lg border", denied)}>
          <Fold summary={summary}>
            <CallDetail call={content} />
          </Fold>
        </li>
      );
    }
    case "compaction":
      return (
        <Turn icon={<FoldVertical />} title="The conversation was shortened to this">
          <LogView label="Summary" text={content.summary} from="start" />
        </Turn>
      );
    case "session":
      return (
        <Turn icon={<Plug />} title="Outside agent">
          <p className="text-muted">{content.text}</p>
        </Turn>
      );
    case "plan":
      return (
        <Turn icon={<ListChecks />} title="Plan">
          <Plan entries={content.entries} />
        </Turn>
      );
    case "failure":
      return (
        <Turn icon={<CircleX className="text-danger" />} title="The run failed">
          <p className="whitespace-pre-wrap text-danger">{content.message}</p>
        </Turn>
      );
  }
});

type TranscriptProps = { steps: StepView[] /** What a run that is at work is writing now. */; writing?: string };

export function Transcript({ steps, writing }: TranscriptProps): ReactNode {
  if (steps.length === 0 && writing === undefined) {
    return <p className="text-muted">The agent has taken no step.</p>;
  }
  return (
    <ol aria-label="Transcript">
      {steps.map((step) => (
        <Step key={step.id} step={step} />
      ))}
      {writing !== undefined && (
        <Turn icon={<LoaderCircle className="animate-spin text-accent" />} title="Working">
          {writing && <LogView label="Live output" text={writing} />}
        </Turn>
      )}
    </ol>
  );
}
