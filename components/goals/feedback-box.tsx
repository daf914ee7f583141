"use client";

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { toast } from "sonner";
import { api } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Checkbox, Select, Textarea } from "@/components/ui/field";
import { Form, FormError } from "@/components/ui/form";
import { textIn } from "@/components/ui/form-data";
import { type Severity, severity as severitySchema } from "@/lib/base/steering";
import type { GoalView } from "@/lib/goals/schema";
import { decisions, severities } from "./steering-labels";
import { isWholeGoal } from "./tree/nodes";
import { useUnits } from "./units";

/** Any other is reached by selecting it. */
const LISTED_UNITS = 100;

function Scope({ goal }: { goal: GoalView }): ReactNode {
  const { selected } = useUnits();
  const tasks = goal.units
    .filter((unit) => unit.id !== goal.root.id && !isWholeGoal(unit))
    .filter((unit, index) => index < LISTED_UNITS || unit === selected);
  if (tasks.length === 0) {
    return null;
  }
  return (
    <Select key={selected?.id} name="scope" aria-label="Scope" defaultValue={selected?.id} className="grow md:max-w-52">
      <option value="">The whole goal</option>
      {tasks.map(({ id, title }) => (
        <option key={id} value={id}>
          {title}
        </option>
      ))}
    </Select>
  );
}

export function FeedbackBox({ goal }: { goal: GoalView }): ReactNode {
  const [feedback, setFeedback] = useState("");
  const [severity, setSeverity] = useState<Severity>("request_changes");
  const [fresh, setFresh] = useState(false);
  const signal = useMutation(
    api.goals.signal.mutationOptions({
      onSuccess: ({ decision, rationale }) => {
        toast(decisions[decision].label, { description: rationale });
        setFeedback("");
        setFresh(false);
      },
      meta: { inline: true },
    }),
  );
  const isAdvice = severity === "advisory";

  function send(data: FormData): void {
    const scope = textIn(data, "scope");
    signal.mutate({
      id: goal.id,
      feedback,
      severity,
      fresh: fresh && !isAdvice,
      unit_ids: scope ? [scope] : undefined,
    });
  }

  return (
    <Form aria-label="Steer" onSubmit={send} className="gap-2!">
      <Textarea
        required
        rows={2}
        aria-label="Your feedback"
        placeholder="Steer the work: say what should be different"
        value={feedback}
        onChange={(event) => setFeedback(event.target.value)}
      />
      <div className="flex flex-wrap items-center gap-2">
        <Select
          aria-label="Severity"
          value={severity}
          onChange={(event) => setSeverity(severitySchema.parse(event.target.value))}
          className="max-md:grow"
        >
          {Object.entries(severities).map(([value, label]) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </Select>
        <Scope goal={goal} />
        <Checkbox
          label="Fresh start"
          title="The work starts over in a new conversation and clean files, with all feedback so far."
          disabled={isAdvice}
          checked={fresh && !isAdvice}
          onChange={(event) => setFresh(event.target.checked)}
          className="px-1"
        />
        <Button type="submit" permission="goals.write" pending={signal.isPending} className="ml-auto max-md:w-full">
          Send feedback
        </Button>
      </div>
      <FormError error={signal.error} />
    </Form>
  );
}
