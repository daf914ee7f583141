"use client";

import { useMutation } from "@tanstack/react-query";
import type { ReactElement, ReactNode } from "react";
import { FormDialog } from "./dialog";
import { Form, FormFooter } from "./form";

type Question = {
  /** The confirming button's label. It names the target: "Remove website". */
  action: string;
  danger?: boolean;
  /** The dialog waits for it, and stays open with the message if it fails: `() => client.goals.cancel({ id })`. */
  onConfirm: (data: FormData) => Promise<unknown>;
  /** Fields that go with the answer, such as notes. */
  children?: ReactNode;
};

type ConfirmProps = Question & { trigger: ReactElement; title: string; description: ReactNode };

export function Confirm({ trigger, title, description, ...question }: ConfirmProps): ReactNode {
  return (
    <FormDialog trigger={trigger} title={title} description={description}>
      {(close) => <Answer {...question} onDone={close} />}
    </FormDialog>
  );
}

function Answer({ action, danger, onConfirm, onDone, children }: Question & { onDone: () => void }): ReactNode {
  const answer = useMutation({ mutationFn: onConfirm, onSuccess: onDone, meta: { inline: true } });
  return (
    <Form onSubmit={answer.mutate}>
      {children}
      <FormFooter of={answer} cancel="Go back" variant={danger ? "danger" : "primary"} className="max-w-full">
        <span className="truncate">{action}</span>
      </FormFooter>
    </Form>
  );
}
