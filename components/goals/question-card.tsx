"use client";

import { useMutation } from "@tanstack/react-query";
import { MessageCircleQuestionMark, SquareTerminal, Wrench } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api/client";
import { CallArguments } from "@/components/tools/call-arguments";
import { UncertainWrite } from "@/components/tools/uncertain-write";
import { Button, ButtonLink } from "@/components/ui/button";
import { Field, Input, Textarea } from "@/components/ui/field";
import { Form, FormError } from "@/components/ui/form";
import { textIn } from "@/components/ui/form-data";
import { LogView } from "@/components/ui/log-view";
import { Markdown } from "@/components/ui/markdown";
import { type About, permissionToDecide } from "@/lib/runs/question-schema";
import type { QuestionView } from "@/lib/runs/schema";
import { NeedActions, NeedCard } from "./need-card";

type QuestionCardProps = { question: QuestionView /** Who asks, where there could be several. */; subject?: ReactNode };

type ToolCall = Extract<About, { type: "tool_call" }>;

function CommandPermission({ question: { id, text }, subject }: QuestionCardProps): ReactNode {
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

function ToolPermission({ question: { id }, call, subject }: QuestionCardProps & { call: ToolCall }): ReactNode {
  const [notes, setNotes] = useState("");
  const answer = useMutation(api.questions.answer.mutationOptions({ meta: { inline: true } }));
  const choice = (allow: boolean, label: string): ReactNode => (
    <Button
      permission={permissionToDecide(call)}
      pending={answer.isPending && answer.variables.allow === allow}
      onClick={() => answer.mutate({ id, allow, answer: notes.trim() || undefined })}
    >
      {label}
    </Button>
  );
  return (
    <NeedCard icon={<Wrench />} title="A tool call needs permission" subject={subject}>
      <CallArguments tool={call.tool} input={call.input} />
      {call.caution && <p className="font-medium">{call.caution}</p>}
      <Field label="If you refuse, tell the agent why">
        <Input value={notes} placeholder="Optional" onChange={({ target }) => setNotes(target.value)} />
      </Field>
      <FormError error={answer.error} />
      <NeedActions>
        {choice(true, "Allow once")}
        {choice(false, "Refuse")}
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
  const { kind, about } = props.question;
  if (about?.type === "uncertain_write") {
    const { write_id, tool, input, cause } = about;
    return <UncertainWrite id={write_id} tool={tool} input={input} cause={cause} subject={props.subject} />;
  }
  if (about) {
    return <ToolPermission {...props} call={about} />;
  }
  return kind === "permission" ? <CommandPermission {...props} /> : <Question {...props} />;
}
