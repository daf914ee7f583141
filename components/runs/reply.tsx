import type { ReactNode } from "react";
import { Disclosure } from "@/components/ui/disclosure";
import { Money } from "@/components/ui/figures";
import { LogView } from "@/components/ui/log-view";
import { Markdown } from "@/components/ui/markdown";
import type { StepOf } from "@/lib/runs/schema";

type ReplyProps = { reply: StepOf<"reply"> };

const cutShort = { length: "It was cut off at its length limit.", filtered: "The provider's filter stopped it." };

export function spellTokens(input: number, output: number): string {
  return `${input.toLocaleString("en")} in, ${output.toLocaleString("en")} out`;
}

export function ReplyUsage({ reply: { usage, cost_usd, turn } }: ReplyProps): ReactNode {
  if (turn) {
    return (
      cost_usd !== null && (
        <span className="text-muted text-xs tabular-nums">
          Reported <Money usd={cost_usd} />
        </span>
      )
    );
  }
  return (
    <span className="text-muted text-xs tabular-nums">
      {usage ? spellTokens(usage.input_tokens, usage.output_tokens) : "Tokens unknown"} · {cost_usd === null && "cost "}
      <Money usd={cost_usd} />
    </span>
  );
}

export function ReplyText({ reply: { parts, finish } }: ReplyProps): ReactNode {
  const textOf = (type: "text" | "reasoning"): string =>
    parts.map((part) => (part.type === type ? part.text : "")).join("");
  const [reasoning, text] = [textOf("reasoning"), textOf("text")];
  return (
    <>
      {reasoning && (
        <Disclosure summary="Reasoning">
          <LogView label="Reasoning" text={reasoning} from="start" />
        </Disclosure>
      )}
      {text && <Markdown>{text}</Markdown>}
      {finish !== "complete" && <p className="text-danger">{cutShort[finish]}</p>}
    </>
  );
}
