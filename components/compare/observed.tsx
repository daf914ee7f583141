import { ChevronRight, Flag } from "lucide-react";
import type { ReactNode } from "react";
import { visibleName } from "@/components/diffs/visible-text";
import { checkNames } from "@/components/reviews/evidence";
import { Duration } from "@/components/ui/figures";
import { LogView } from "@/components/ui/log-view";
import { Status } from "@/components/ui/status";
import { plural } from "@/lib/base/text";
import type { Contender } from "@/lib/goals/exploration/comparison-schema";
import type { JudgedCheck } from "@/lib/proofs/schema";

type CheckProps = { status: JudgedCheck["status"]; name: string; aside: ReactNode; detail: string };

function Check({ status, name, aside, detail }: CheckProps): ReactNode {
  return (
    <details className="group">
      <summary className="-mx-1.5 flex min-h-11 list-none items-center gap-2 rounded-md px-1.5 hover:bg-subtle md:min-h-6">
        <Status of="check" value={status} as="icon" />
        <span className="min-w-0 grow truncate">{name}</span>
        <span className="text-muted text-xs">{aside}</span>
        <ChevronRight className="size-3.5 text-muted transition-transform group-open:rotate-90" />
      </summary>
      <LogView label={`Result of ${name}`} text={detail} className="my-1" />
    </details>
  );
}

/** What Reins saw for itself: required checks on the proposal, the mission's acceptance checks, and flags. */
export function Observed({ contender: { proposal, checks } }: { contender: Contender }): ReactNode {
  const { evidence = [], flags = [] } = proposal ?? {};
  const [flag] = flags;
  return (
    <>
      {evidence.map(({ kind, commit, command, exit_code, duration_ms, output }) => (
        <Check
          key={kind + commit}
          status={exit_code === 0 ? "pass" : "fail"}
          name={`${checkNames[kind]}${commit === proposal?.commit ? "" : ", on the merge"}`}
          aside={<Duration ms={duration_ms} />}
          detail={`$ ${command}\n${output}`}
        />
      ))}
      {checks.map(({ id, status, expected, actual }) => (
        <Check
          key={id}
          status={status}
          name={id.startsWith("limits.") ? expected : id}
          aside="Mission"
          detail={`Expected: ${expected}\nActual: ${actual}`}
        />
      ))}
      {evidence.length + checks.length === 0 && <p className="text-muted">No check has run.</p>}
      {flag && (
        <p className="mt-1 flex gap-2 text-attention">
          <Flag className="h-lh" />
          <span className="wrap-anywhere">
            {visibleName(flag.message)}
            {flags.length > 1 && ` See its review for ${plural(flags.length - 1, "more flag")}.`}
          </span>
        </p>
      )}
    </>
  );
}
