import { ChevronRight, Flag as FlagIcon } from "lucide-react";
import { type ReactNode, useState } from "react";
import { visibleName } from "@/components/diffs/visible-text";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Duration } from "@/components/ui/figures";
import { Link } from "@/components/ui/link";
import { List } from "@/components/ui/list";
import { LogView } from "@/components/ui/log-view";
import { Section } from "@/components/ui/page";
import { Status } from "@/components/ui/status";
import type { Evidence, Flag, ProposalDetail, ProposalView } from "@/lib/proposals/schema";

const FLAGS_AT_ONCE = 10;

export const checkNames: Record<Evidence["kind"], string> = {
  setup: "Set-up",
  build: "Build",
  test: "Tests",
  markers: "Conflict markers",
};

const flagNames: Record<Flag["kind"], string> = {
  secret: "Possible secret",
  protected_path: "Protected path",
  deleted_test: "Deleted test",
  check_script: "Check script",
  conflict_markers: "Conflict markers",
};

function Check({ check, onMerge }: { check: Evidence; onMerge: boolean }): ReactNode {
  const { kind, command, commit, exit_code, duration_ms, output } = check;
  return (
    <li>
      <details open={exit_code !== 0} className="group">
        <summary className="flex min-h-11 list-none items-center gap-2.5 rounded-lg px-3.5 py-2 -outline-offset-2 hover:bg-subtle">
          <Status of="check" value={exit_code === 0 ? "pass" : "fail"} as="icon" />
          <span className="flex min-w-0 grow flex-wrap items-baseline gap-x-3">
            <span className="font-medium">{checkNames[kind]}</span>
            {onMerge && <Badge title={`It ran on ${commit}, the merge with the branch.`}>On the merge</Badge>}
            <code className="wrap-anywhere min-w-0 grow text-xs">{command}</code>
            <span className="text-muted text-sm tabular-nums">
              {exit_code === null ? "No exit code" : `Exit code ${exit_code}`} · <Duration ms={duration_ms} />
            </span>
          </span>
          <ChevronRight className="size-3.5 text-muted transition-transform group-open:rotate-90" />
        </summary>
        <LogView
          label={`Output of ${kind}${onMerge ? " on the merge" : ""}`}
          text={output || "It printed nothing."}
          className="rounded-none border-x-0 border-b-0"
        />
      </details>
    </li>
  );
}

export function Checks({ proposal }: { proposal: ProposalView }): ReactNode {
  return (
    <List label="Checks">
      {proposal.evidence.map((check) => (
        <Check key={check.kind + check.commit} check={check} onMerge={check.commit !== proposal.commit} />
      ))}
    </List>
  );
}

function Flags({ flags, onOpen }: { flags: Flag[]; onOpen: (path: string) => void }): ReactNode {
  const [shown, setShown] = useState(FLAGS_AT_ONCE);
  return (
    <>
      <List label="Flags">
        {flags.slice(0, shown).map(({ kind, path, message }) => (
          <li key={kind + path}>
            <button
              type="button"
              onClick={() => onOpen(path)}
              className="flex min-h-11 w-full items-center gap-2.5 rounded-lg px-3.5 py-2 text-left -outline-offset-2 hover:bg-subtle"
            >
              <FlagIcon className="text-attention" />
              <span className="flex min-w-0 flex-wrap items-baseline gap-x-3">
                <span className="font-medium">{flagNames[kind]}</span>
                <span className="wrap-anywhere text-muted">{visibleName(message)}</span>
              </span>
            </button>
          </li>
        ))}
      </List>
      {flags.length > shown && (
        <Button onClick={() => setShown(shown * FLAGS_AT_ONCE)}>Show more of the {flags.length} flags</Button>
      )}
    </>
  );
}

/** A revert, a promotion and a person's resolution first meet their checks in the queue. */
function NoChecks({ proposal: { status, has_agent, project_id } }: { proposal: ProposalDetail }): ReactNode {
  const isAhead = status === "approved" || (!has_agent && status !== "applied" && status !== "reverted");
  return (
    <Callout tone="unsure" title={isAhead ? "No check has run" : "No check was required"}>
      <span className="text-muted">
        {isAhead
          ? "Any that is required runs in the merge queue, and must pass before this lands."
          : "Reins ran no build and no tests on this commit."}
      </span>{" "}
      {!isAhead && (
        <Link href={`/settings/projects/${project_id}`} className="link">
          See what the project requires
        </Link>
      )}
    </Callout>
  );
}

type EvidenceProps = { proposal: ProposalDetail; onOpen: (path: string) => void };

export function EvidenceSection({ proposal, onOpen }: EvidenceProps): ReactNode {
  const { evidence, flags } = proposal;
  const subject = evidence.every(({ commit }) => commit === proposal.commit)
    ? "on exactly this commit"
    : "on this commit or, where marked, on its merge with the branch";
  const ran = evidence.length > 0;
  return (
    <Section title="Evidence" description={ran && `Reins ran these itself, ${subject}.`}>
      {ran ? <Checks proposal={proposal} /> : <NoChecks proposal={proposal} />}
      {flags.length > 0 && <Flags flags={flags} onOpen={onOpen} />}
    </Section>
  );
}
