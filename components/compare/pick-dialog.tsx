"use client";

import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Dialog, DialogCancel } from "@/components/ui/dialog";
import { Field, Textarea } from "@/components/ui/field";
import { Form, FormActions, FormError } from "@/components/ui/form";
import { textIn } from "@/components/ui/form-data";
import type { Comparison, Contender } from "@/lib/goals/exploration/comparison-schema";
import { PickEffects } from "./pick-effects";

function TooLate({ comparison: { contenders, pick, open } }: { comparison: Comparison }): ReactNode {
  const first = contenders.find(({ unit }) => unit.id === pick?.unit_id);
  if (open || !pick || !first) {
    return <Callout tone="danger">This can no longer be picked. Go back to see where it stands.</Callout>;
  }
  return (
    <Callout tone="danger" title={`${pick.by} picked ${first.name} first`}>
      That pick stands, and yours was not recorded.
    </Callout>
  );
}

/** `winner` is as it was when the dialog opened, so the commit that is approved is the one that was read. */
type PickDialogProps = { comparison: Comparison; winner: Contender; onClose: () => void };

export function PickDialog({ comparison, winner, onClose }: PickDialogProps): ReactNode {
  const { unit, name, proposal } = winner;
  const pick = useMutation(
    api.goals.pickWinner.mutationOptions({
      onSuccess: () => {
        onClose();
        // What came of it is told at the top of the page.
        window.scrollTo(0, 0);
      },
      meta: { inline: true },
    }),
  );
  const canWin = pick.isPending || comparison.contenders.some((one) => one.unit.id === unit.id && one.can_win);

  function submit(data: FormData): void {
    pick.mutate({ id: unit.goal_id, unit_id: unit.id, commit: proposal?.commit, notes: textIn(data, "notes") });
  }

  return (
    <Dialog open onOpenChange={onClose} title={`Pick ${name} as the winner`}>
      <Form onSubmit={submit}>
        {canWin ? <PickEffects comparison={comparison} winner={winner} /> : <TooLate comparison={comparison} />}
        <Field label="Notes" hint="Optional. Say why, for the decision log.">
          <Textarea name="notes" />
        </Field>
        {canWin && <FormError error={pick.error} />}
        <FormActions>
          <DialogCancel>Go back</DialogCancel>
          <Button type="submit" variant="primary" disabled={!canWin} pending={pick.isPending}>
            Pick {name}
          </Button>
        </FormActions>
      </Form>
    </Dialog>
  );
}
