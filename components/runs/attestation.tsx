"use client";

import type { ReactNode } from "react";
import { client } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Field, Select, Textarea } from "@/components/ui/field";
import { RelativeTime } from "@/components/ui/figures";
import { textIn } from "@/components/ui/form-data";
import { limits } from "@/lib/base/limits";
import type { AttestationView, JudgedCheck } from "@/lib/proofs/schema";

export function Attestation({ said }: { said: AttestationView }): ReactNode {
  if (!said.signature_valid) {
    return <p className="text-danger">An attestation was changed after it was signed, so it is not shown.</p>;
  }
  return (
    <div>
      <p>
        {said.person.name} says that it{" "}
        <strong className={said.holds ? "font-medium" : "font-medium text-danger"}>
          {said.holds ? "holds" : "does not hold"}
        </strong>
        <span className="text-muted">
          {" "}
          · <RelativeTime at={said.created_at} />
        </span>
      </p>
      {said.notes && <p className="whitespace-pre-wrap text-muted">{said.notes}</p>}
    </div>
  );
}

export function Attest({ runId, check }: { runId: string; check: JudgedCheck }): ReactNode {
  return (
    <Confirm
      trigger={
        <Button size="sm" permission="proofs.attest" aria-label={`Attest to ${check.id}`}>
          Attest
        </Button>
      }
      title="Attest to this outcome"
      description="Your word is signed in your name, and kept beside the proof for good. The check stays unknown, and no score changes."
      action="Sign the attestation"
      onConfirm={(data) =>
        client.proofs.attest({
          id: runId,
          check_id: check.id,
          holds: data.get("holds") === "yes",
          notes: textIn(data, "notes"),
        })
      }
    >
      <blockquote className="border-line-strong border-l-2 pl-3">{check.expected}</blockquote>
      <Field label="Does it hold?">
        <Select name="holds" required>
          <option value="">Choose</option>
          <option value="yes">It holds</option>
          <option value="no">It does not hold</option>
        </Select>
      </Field>
      <Field label="Notes" hint="How you know.">
        <Textarea name="notes" maxLength={limits.proofTextChars} />
      </Field>
    </Confirm>
  );
}
