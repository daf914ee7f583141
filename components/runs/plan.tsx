import clsx from "clsx";
import { Circle, CircleCheck, CircleDot } from "lucide-react";
import type { ReactNode } from "react";
import type { StepOf } from "@/lib/runs/schema";

const marks = {
  pending: <Circle aria-label="To do" className="text-muted" />,
  in_progress: <CircleDot aria-label="In progress" className="text-accent" />,
  completed: <CircleCheck aria-label="Done" className="text-muted" />,
};

/** An outside agent's own account of its progress, so nothing in it is coloured as a pass. */
export function Plan({ entries }: Pick<StepOf<"plan">, "entries">): ReactNode {
  return (
    <ul className="space-y-1">
      {entries.map(({ content, status }, position) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a stored plan never changes, and two entries may read the same.
        <li key={position} className={clsx("flex gap-2", status === "completed" && "text-muted")}>
          <span className="mt-0.5 shrink-0 *:size-4">{marks[status]}</span>
          <span className="wrap-anywhere min-w-0">{content}</span>
        </li>
      ))}
    </ul>
  );
}
