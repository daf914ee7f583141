"use client";

import type { ReactNode } from "react";
import { client } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Field, Textarea } from "@/components/ui/field";
import { textIn } from "@/components/ui/form-data";
import type { ChangeView } from "@/lib/undo/schema";

const consequences: Partial<Record<ChangeView["status"], string>> = {
  draft: "It leaves the inbox, and can no longer be applied.",
  partial: "It leaves the inbox. Its applied steps stay, and can still be undone.",
  needs_review:
    "The hold on its resources ends, and Reins will never undo the uncertain step. Look at the source yourself first.",
};

export function Dismiss({ change: { id, status, dismissed_by } }: { change: ChangeView }): ReactNode {
  const consequence = consequences[status];
  if (!consequence || dismissed_by !== null) {
    return null;
  }
  return (
    <Confirm
      trigger={<Button permission="changes.decide">Dismiss</Button>}
      title="Leave this change as it is?"
      description={`Nothing is written. ${consequence}`}
      action="Dismiss the change"
      onConfirm={(data) => client.changes.dismiss({ id, notes: textIn(data, "notes") })}
    >
      <Field label={status === "needs_review" ? "What you found" : "Notes"}>
        <Textarea name="notes" required={status === "needs_review"} />
      </Field>
    </Confirm>
  );
}
