import { Ban, CircleX, Wrench } from "lucide-react";
import type { ReactNode } from "react";
import { EffectBadge, effects } from "@/components/tools/effect-badge";
import { Badge } from "@/components/ui/badge";
import { LogView } from "@/components/ui/log-view";
import type { StepOf } from "@/lib/runs/schema";

type Call = StepOf<"tool">;

const icons = { succeeded: Wrench, failed: CircleX, denied: Ban };

/** A call whose outcome is unknown has not been shown to fail. */
export function CallStatus({ status, effect }: Pick<Call, "status" | "effect">): ReactNode {
  const isFault = status !== "succeeded" && effect !== "unknown";
  return (
    <>
      {isFault && <Badge tone="danger">{status === "denied" ? "Denied" : "Failed"}</Badge>}
      {effect && <EffectBadge effect={effect} />}
    </>
  );
}

export function CallLabel({ call: { name, subject, status, effect } }: { call: Call }): ReactNode {
  const Icon = icons[status];
  return (
    <span className="flex min-w-0 grow items-center gap-2 overflow-hidden">
      <Icon className={status === "succeeded" ? "size-3.5 text-muted" : "size-3.5 text-danger"} />
      <code className="truncate text-xs">
        {name} <span className="text-muted">{subject}</span>
      </code>
      <CallStatus status={status} effect={effect} />
    </span>
  );
}

/** One argument after another, with a text's line breaks as line breaks. A model may have sent anything at all. */
function spellInput(input: string): string {
  try {
    const spelled = Object.entries(JSON.parse(input)).map(([name, value]) => {
      const text = typeof value === "string" ? value : JSON.stringify(value, null, 2);
      return `${name}:${text.includes("\n") ? "\n" : " "}${text}`;
    });
    return input.trimStart().startsWith("{") ? spelled.join("\n") : input;
  } catch {
    return input;
  }
}

export function CallDetail({ call: { name, input, text, effect } }: { call: Call }): ReactNode {
  return (
    <>
      {effect && <p className="text-muted">{effects[effect].explanation}</p>}
      {Object.entries({ Input: spellInput(input), Result: text }).map(([label, content]) => (
        <div key={label} className="space-y-1">
          <p className="text-muted text-xs">{label}</p>
          <LogView label={`${label} of ${name}`} text={content} from="start" />
        </div>
      ))}
    </>
  );
}
