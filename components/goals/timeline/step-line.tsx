"use client";

import { useQuery } from "@tanstack/react-query";
import clsx from "clsx";
import {
  Bot,
  ChevronRight,
  CircleX,
  FilePen,
  FileText,
  ListChecks,
  type LucideIcon,
  MessageSquare,
  Plug,
  Search,
  Shrink,
  SquareTerminal,
  Wrench,
} from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { Plan } from "@/components/runs/plan";
import { ReplyText, ReplyUsage } from "@/components/runs/reply";
import { CallDetail } from "@/components/runs/tool-call";
import { LogView } from "@/components/ui/log-view";
import { Query } from "@/components/ui/query";
import type { RunView, StepContent } from "@/lib/runs/schema";
import { withoutMarks } from "../plain-text";
import { AgentName, useSpeaker } from "./agent-name";
import { Line } from "./line";
import type { BeatOf } from "./story";

type StepBeat = BeatOf<"run.step">;

const toolIcons = new Map<string | null, LucideIcon>([
  ["read_file", FileText],
  ["list_files", Search],
  ["search", Search],
  ["write_file", FilePen],
  ["edit_file", FilePen],
  ["shell", SquareTerminal],
  ["command", SquareTerminal],
]);

const beginnings: Record<RunView["role"], string> = {
  worker: "started work",
  planner: "started planning",
  reviewer: "started its review",
  rai: "started the safety review",
  rubberduck: "started its critique",
};

function Content({ content }: { content: StepContent }): ReactNode {
  switch (content.kind) {
    case "tool":
      return <CallDetail call={content} />;
    case "reply":
      return (
        <div className="space-y-2 rounded-lg border p-3">
          <ReplyText reply={content} />
          <ReplyUsage reply={content} />
        </div>
      );
    case "input":
      return <LogView label="What the agent was told" text={content.text} from="start" />;
    case "session":
      return <LogView label="Session" text={content.text} from="start" />;
    case "plan":
      return (
        <div className="rounded-lg border p-3">
          <Plan entries={content.entries} />
        </div>
      );
    case "compaction":
      return <LogView label="Summary" text={content.summary} from="start" />;
    case "failure":
      return <LogView label="Failure" text={content.message} from="start" />;
  }
}

function FullStep({ beat: { data, after } }: { beat: StepBeat }): ReactNode {
  const input = { id: data.run_id, cursor: after, limit: 1 };
  const steps = useQuery(api.runs.steps.queryOptions({ input, meta: { immutable: true } }));
  return <Query of={steps}>{({ items: [step] }) => step && <Content content={step.content} />}</Query>;
}

function Beginning({ data: { run_id, summary } }: StepBeat): ReactNode {
  const role = useSpeaker(run_id)?.role ?? "worker";
  return summary.includes("feedback") ? "read the feedback" : beginnings[role];
}

function lookOf(beat: StepBeat): { icon: LucideIcon; words: ReactNode } {
  const { kind, tool, summary, failed } = beat.data;
  switch (kind) {
    case "input":
      return { icon: Bot, words: <Beginning {...beat} /> };
    case "reply":
      return { icon: MessageSquare, words: <span className="text-fg">{withoutMarks(summary)}</span> };
    case "session":
      return { icon: Plug, words: summary };
    case "plan":
      return { icon: ListChecks, words: summary };
    case "compaction":
      return { icon: Shrink, words: summary };
    case "failure":
      return { icon: CircleX, words: <span className="wrap-anywhere line-clamp-1 text-danger">{summary}</span> };
    case "tool": {
      const words = (
        <code className="line-clamp-1 break-all text-xs leading-5">
          <span className={failed ? "text-danger" : "text-fg"}>
            {tool}
            {failed && " (failed)"}
          </span>{" "}
          {summary}
        </code>
      );
      return { icon: toolIcons.get(tool) ?? Wrench, words };
    }
  }
}

export function StepLine({ beat, open, onToggle }: { beat: StepBeat; open: boolean; onToggle: () => void }): ReactNode {
  const { icon, words } = lookOf(beat);
  const headline = (
    <div className="flex gap-1">
      {beat.data.kind === "input" && <AgentName runId={beat.data.run_id} />}
      <button
        type="button"
        aria-expanded={open}
        onClick={onToggle}
        className="group -my-1 flex min-w-0 gap-1 rounded py-1 text-left text-muted -outline-offset-1 hover:text-fg"
      >
        <span className="min-w-0">{words}</span>
        <ChevronRight className={clsx("mt-1 size-3", open ? "rotate-90" : "opacity-50 group-hover:opacity-100")} />
      </button>
    </div>
  );
  return (
    <Line icon={icon} tone={beat.data.failed ? "danger" : "neutral"} at={beat.created_at} headline={headline}>
      {open && <FullStep beat={beat} />}
    </Line>
  );
}
