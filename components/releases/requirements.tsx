import { CircleCheck, CircleDashed } from "lucide-react";
import type { ReactNode } from "react";
import { Field, Textarea } from "@/components/ui/field";
import type { ReleaseGate, Requirement } from "@/lib/releases/schema";

export function RequirementLine({ met, text }: Pick<Requirement, "met" | "text">): ReactNode {
  return (
    <span className="flex gap-2">
      {met ? <CircleCheck className="h-lh text-ok" /> : <CircleDashed className="h-lh text-muted" />}
      <span className="min-w-0">{text}</span>
    </span>
  );
}

export function Requirements({ label, gate }: { label: string; gate: ReleaseGate }): ReactNode {
  return (
    <ul aria-label={label} className="space-y-1.5">
      {gate.requirements.map(({ id, met, text }) => (
        <li key={id}>
          <RequirementLine met={met} text={text} />
        </li>
      ))}
    </ul>
  );
}

/** A gate inside a dialog. While it is not met, it asks for the reason that passes it. */
export function GateFields({ gate }: { gate: ReleaseGate }): ReactNode {
  return (
    <>
      <div className="rounded-lg border bg-subtle px-3 py-2.5">
        <Requirements label="Requirements" gate={gate} />
      </div>
      {!gate.open && (
        <Field label="Why go ahead now?" hint="The history shows this as your own judgement, with what you set aside.">
          <Textarea name="override_reason" rows={2} required />
        </Field>
      )}
    </>
  );
}
