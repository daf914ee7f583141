"use client";

import { MessageSquarePlus } from "lucide-react";
import type { ReactNode } from "react";
import { visibleName } from "@/components/diffs/visible-text";
import { Button } from "@/components/ui/button";
import { DialogCancel, FormDialog } from "@/components/ui/dialog";
import { Field, Input, Textarea } from "@/components/ui/field";
import { Form, FormActions } from "@/components/ui/form";
import { numberIn, textIn } from "@/components/ui/form-data";
import type { ChangedFile, LineComment } from "@/lib/proposals/schema";
import { type Draft, isSameLine } from "./use-draft";

/** The keyboard's way to a line, which a mouse or a finger picks directly. */
export function CommentButton({ file, draft }: { file: ChangedFile; draft: Draft }): ReactNode {
  function add(data: FormData): void {
    const side: LineComment["side"] = file.status === "deleted" ? "old" : "new";
    const line = { path: file.path, side, line: numberIn(data, "line") ?? 1 };
    const earlier = draft.comments.find((comment) => isSameLine(comment, line))?.body;
    draft.setComment({ ...line, body: [earlier, textIn(data, "body")].filter(Boolean).join("\n\n") });
  }

  const trigger = (
    <Button
      variant="ghost"
      size="icon"
      aria-label="Comment on a line"
      title="Comment on a line"
      className="max-md:hidden"
    >
      <MessageSquarePlus />
    </Button>
  );
  return (
    <FormDialog trigger={trigger} title="Comment on a line" description={visibleName(file.path)}>
      {(close) => (
        <Form
          onSubmit={(data) => {
            add(data);
            close();
          }}
        >
          <Field label="Line">
            <Input name="line" type="number" min={1} required />
          </Field>
          <Field label="Comment">
            <Textarea name="body" required />
          </Field>
          <FormActions>
            <DialogCancel />
            <Button type="submit" variant="primary">
              Add comment
            </Button>
          </FormActions>
        </Form>
      )}
    </FormDialog>
  );
}
