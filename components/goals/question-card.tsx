"use client";

import { useMutation } from "@tanstack/react-query";
import { MessageCircleQuestionMark, SquareTerminal } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { Button, ButtonLink } from "@/components/ui/button";
import { Field, Textarea } from "@/components/ui/field";
import { Form, FormError } from "@/components/ui/form";
import { textIn } from "@/components/ui/form-data";
import { LogView } from "@/components/ui/log-view";
import { Markdown } from "@/components/ui/markdown";
import type { QuestionView } from "@/lib/runs/schema";
import { NeedActions, NeedCard } from "./need-card";

type QuestionCardProps = { question: QuestionView /** Who asks, where there could be several. */; subject?: ReactNode };

function Permission({ question: { id, text }, subject }: QuestionCardProps): ReactNode {
  const answer = useMutation(api.questions.answer.mutationOptions({ meta: { inline: true } }));
  const choice = (allow: boolean, label: string): ReactNode => (
    <Button
      permission="commands.allow"
      pending={answer.isPending && answer.variables.allow === allow}
      onClick={() => answer.mutate({ id, allow })}
    >
      {label}
    </Button>
  );
  return (
    <NeedCard icon={<SquareTerminal />} title="A command needs permission" subject={subject}>
      <LogView label="Command" text={text} from="start" />
      <p>
        <strong className="font-medium">It runs outside any sandbox.</strong> It can read and change all that the
        server's user can, and reach the network.
      </p>
      <FormError error={answer.error} />
      <NeedActions>
        {choice(true, "Allow once")}
        {choice(false, "Refuse")}
        <ButtonLink href="/settings?tab=instance" variant="ghost">
          How to get a sandbox
        </ButtonLink>
      </NeedActions>
    </NeedCard>
  );
}

function Question({ question: { id, text }, subject }: QuestionCardProps): ReactNode {
  const answer = useMutation(api.questions.answer.mutationOptions({ meta: { inline: true } }));
  return (
    <NeedCard icon={<MessageCircleQuestionMark />} title="An agent has a question" subject={subject}>
      <Markdown>{text}</Markdown>
      <Form onSubmit={(data) => answer.mutate({ id, answer: textIn(data, "answer") ?? "" })} className="gap-3!">
        <Field label="Your answer">
          <Textarea name="answer" rows={2} required />
        </Field>
        <FormError error={answer.error} />
        <NeedActions>
          <Button type="submit" variant="primary" permission="questions.answer" pending={answer.isPending}>
            Answer
          </Button>
        </NeedActions>
      </Form>
    </NeedCard>
  );
}

/** An open question or request for permission, answered in place. */
export function QuestionCard(props: QuestionCardProps): ReactNode {
  return props.question.kind === "permission" ? <Permission {...props} /> : <Question {...props} />;
}
