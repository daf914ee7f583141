import {
  Ban,
  Clock,
  CornerDownRight,
  GitCommitHorizontal,
  GitFork,
  ListTree,
  Megaphone,
  MessageCircleQuestionMark,
  Pencil,
  Play,
  PlugZap,
  Plus,
  Reply,
  ShieldCheck,
  Trophy,
} from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Link } from "@/components/ui/link";
import { LogView } from "@/components/ui/log-view";
import { type Look, statuses } from "@/components/ui/statuses";
import { plural } from "@/lib/base/text";
import { decisions, severities, sources } from "../steering-labels";
import { useUnits } from "../units";
import { describeAssignment, describeConflict, describeProposal, describeReview } from "./describe-proposal";
import type { LineProps } from "./line";
import { commitLink, nameIn, quote, sentence, strong } from "./phrases";
import type { Beat, BeatOf } from "./story";

const NAMED_UNITS = 4;

const CALL_QUESTIONS: Record<string, string> = {
  permission: "Asked for permission",
  uncertain_write: "Asked whether a write took effect",
};

const FORKINGS = {
  redirect: "redirected",
  replay: "forked from a step of",
  counterfactual: "ran a counterfactual of",
};

function Scope({ unitIds }: { unitIds: string[] }): ReactNode {
  const { byId, tree } = useUnits();
  const names = unitIds
    .slice(0, NAMED_UNITS)
    .map((id) => (id === tree.top.id ? "the whole goal" : byId.get(id)?.title));
  return names.join(", ") + (unitIds.length > NAMED_UNITS ? ` and ${unitIds.length - NAMED_UNITS} more` : "");
}

function describeStatus(beat: BeatOf<"goal.status" | "unit.status">): LineProps {
  const { status, reason } = beat.data;
  const isGoal = beat.type === "goal.status";
  if (status === "running") {
    const start = reason === null ? "started the goal" : "reopened the goal";
    return { icon: Play, headline: sentence(nameIn(beat), isGoal ? start : "let it go on") };
  }
  if (isGoal && beat.actor) {
    return { icon: Ban, headline: sentence(nameIn(beat), "cancelled the goal") };
  }
  const looks: Record<string, Look> = isGoal ? statuses.goal : statuses.unit;
  const { icon, tone, label } = looks[status] ?? statuses.unit.pending;
  return {
    icon,
    tone,
    headline: strong(isGoal ? `Goal ${status}` : label),
    children: reason && <p className="line-clamp-3 text-muted">{reason}</p>,
  };
}

function describeSignal({ actor, data }: BeatOf<"steering.received">): LineProps {
  return {
    icon: Megaphone,
    tone: "active",
    headline: (
      <span className="flex flex-wrap items-center gap-x-2 gap-y-1 text-muted">
        {strong("Steering received")}
        <Badge tone={data.severity === "blocking" ? "danger" : "neutral"}>{severities[data.severity]}</Badge>
        <span>
          from {(data.source === "human" && actor?.name) || sources[data.source]}, for{" "}
          <Scope unitIds={data.scope.unit_ids} />
        </span>
      </span>
    ),
    children:
      data.source === "build_test" ? (
        <LogView label="Feedback" text={data.feedback} from="start" />
      ) : (
        quote("Feedback", data.feedback)
      ),
  };
}

function describeQuestion({ data: { kind, text } }: BeatOf<"question.asked">): LineProps {
  const aboutCall = CALL_QUESTIONS[kind];
  return {
    icon: MessageCircleQuestionMark,
    headline: strong(aboutCall ?? "Asked a question"),
    children: aboutCall ? (
      <code className="line-clamp-6 whitespace-pre-wrap text-xs">{text}</code>
    ) : (
      quote("Question", text)
    ),
  };
}

function describeWrite(beat: BeatOf<"write.status">): LineProps {
  const { run_id, tool, status, reason } = beat.data;
  const link = (
    <Link href={`/runs/${run_id}`} className="link font-mono text-xs">
      {tool}
    </Link>
  );
  const children = reason && <p className="line-clamp-3 text-muted">{reason}</p>;
  if (status === "unknown") {
    return {
      icon: PlugZap,
      tone: "attention",
      headline: sentence("Unknown", <>whether {link} took effect</>),
      children,
    };
  }
  const effect = status === "happened" ? "took effect" : "took no effect";
  return {
    icon: PlugZap,
    headline: sentence(
      nameIn(beat),
      <>
        found that {link} {effect}
      </>,
    ),
    children,
  };
}

function Title({ unitId }: { unitId: string }): ReactNode {
  return strong(useUnits().byId.get(unitId)?.title ?? "a unit");
}

function describeFork(beat: BeatOf<"unit.forked">): LineProps {
  const { from_unit_id, reason, constraint, agent_id, model } = beat.data;
  return {
    icon: GitFork,
    tone: "active",
    headline: sentence(
      nameIn(beat),
      <>
        {FORKINGS[reason]} <Title unitId={from_unit_id} />, with {agent_id}
        {model && ` on ${model}`}
      </>,
    ),
    children: constraint && quote("Constraint", constraint),
  };
}

function describePick(beat: BeatOf<"winner.picked">): LineProps {
  const { unit_id, rejected_unit_ids, notes } = beat.data;
  return {
    icon: Trophy,
    tone: "ok",
    headline: sentence(
      nameIn(beat),
      <>
        picked <Title unitId={unit_id} /> as the winner
        {rejected_unit_ids.length > 0 && `, over ${plural(rejected_unit_ids.length, "other")}`}
      </>,
    ),
    children: notes && quote("Notes", notes),
  };
}

export function describeBeat(beat: Exclude<Beat, { type: "run.step" }>): LineProps {
  switch (beat.type) {
    case "goal.created":
      return { icon: Plus, headline: sentence(nameIn(beat), "created the goal") };
    case "goal.edited":
      return {
        icon: Pencil,
        headline: sentence(nameIn(beat), `set ${beat.data.fields.join(", ").replaceAll("= null", "= none")}`),
      };
    case "goal.status":
    case "unit.status":
      return describeStatus(beat);
    case "plan.accepted":
      return {
        icon: ListTree,
        headline: sentence(nameIn(beat), `started a plan of ${plural(beat.data.tasks, "task")}`),
      };
    case "run.status":
      return { icon: Clock, headline: <span className="text-muted">{beat.data.reason}</span> };
    case "question.asked":
      return describeQuestion(beat);
    case "write.status":
      return describeWrite(beat);
    case "question.answered":
      return { icon: Reply, headline: sentence(nameIn(beat), "answered"), children: quote("Answer", beat.data.answer) };
    case "proof.attested":
      return {
        icon: ShieldCheck,
        headline: sentence(
          nameIn(beat),
          `attested that ${beat.data.check_id} ${beat.data.holds ? "holds" : "does not hold"}`,
        ),
      };
    case "proposal.created":
      return {
        icon: GitCommitHorizontal,
        headline: sentence(
          "Proposed",
          <>
            {commitLink(beat.data)}, which changes {plural(beat.data.files, "file")}
          </>,
        ),
      };
    case "proposal.assigned":
      return describeAssignment(beat);
    case "proposal.reviewed":
      return describeReview(beat);
    case "proposal.status":
      return describeProposal(beat);
    case "conflict.status":
      return describeConflict(beat);
    case "steering.received":
      return describeSignal(beat);
    case "steering.decided":
      return {
        icon: CornerDownRight,
        tone: "active",
        headline: (
          <span className="flex flex-wrap items-center gap-x-2 gap-y-1">
            {strong("Steering decision")}
            <Badge tone={decisions[beat.data.decision].tone}>{decisions[beat.data.decision].label}</Badge>
          </span>
        ),
        children: <p className="text-muted">{beat.data.rationale}</p>,
      };
    case "unit.forked":
      return describeFork(beat);
    case "winner.picked":
      return describePick(beat);
  }
}
