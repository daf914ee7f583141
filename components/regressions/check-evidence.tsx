"use client";

import { useMutation } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Select } from "@/components/ui/field";
import { Link } from "@/components/ui/link";
import { List, Row } from "@/components/ui/list";
import { Section } from "@/components/ui/page";
import { useUrlState } from "@/components/ui/use-url-state";
import type { CheckDetail } from "@/lib/releases/regressions/schema";
import { releaseName } from "@/lib/releases/states";
import { revisionName } from "./describe-check";
import { Evidence, Pane, SideBySide, shortfallOf, Verdict } from "./evidence";

function RunCheck({ check, onStarted }: { check: CheckDetail; onStarted: () => void }): ReactNode {
  const [chosen, setChosen] = useState("");
  const run = useMutation(api.regressionChecks.run.mutationOptions({ onSuccess: onStarted }));
  const { id, open_releases } = check;
  const release = open_releases.find((one) => one.id === chosen) ?? open_releases[0];
  return (
    <>
      {open_releases.length > 1 && (
        <Select aria-label="Release" value={release?.id} onChange={({ target }) => setChosen(target.value)}>
          {open_releases.map((one) => (
            <option key={one.id} value={one.id}>
              {releaseName(one)}
            </option>
          ))}
        </Select>
      )}
      <Button
        permission="regressions.run"
        pending={run.isPending}
        onClick={() => run.mutate({ id, release_id: release?.id })}
      >
        <Play />
        Run against {release ? releaseName(release) : "the saved definition"}
      </Button>
    </>
  );
}

export function CheckEvidence({ check }: { check: CheckDetail }): ReactNode {
  const [chosen, setChosen] = useUrlState("replay");
  const { failing, replays } = check;
  const shown = replays.find(({ id }) => id === chosen) ?? replays[0];
  return (
    <Section
      title="Evidence"
      description="Both sides have the same input, and Reins holds both to the expectation above."
      actions={<RunCheck check={check} onStarted={() => setChosen("")} />}
    >
      <SideBySide className="rounded-lg border">
        {failing ? (
          <Evidence label="Failing run" detail={revisionName(failing)} evidence={failing} />
        ) : (
          <Pane label="Failing run">
            <p className="text-muted">
              The input or the base has been edited, so{" "}
              <Link href={`/runs/${check.run_id}`} className="link">
                the run that failed
              </Link>{" "}
              is no evidence for this check.
            </p>
          </Pane>
        )}
        {shown ? (
          <Evidence label="Replay" detail={revisionName(shown)} evidence={shown} />
        ) : (
          <Pane label="Replay" badge={<Verdict evidence={null} />}>
            <p className="text-muted">Run the check to see what the agent makes of this input now, in a simulation.</p>
          </Pane>
        )}
      </SideBySide>
      {replays.length > 1 && (
        <List label="Replays">
          {replays.map((replay) => (
            <Row
              key={replay.id}
              title={`Replay on ${revisionName(replay)}`}
              badges={<Verdict evidence={replay} />}
              detail={shortfallOf(replay)}
              actions={
                <Button size="sm" variant="ghost" disabled={replay === shown} onClick={() => setChosen(replay.id)}>
                  {replay === shown ? "Shown" : "Show"}
                </Button>
              }
            />
          ))}
        </List>
      )}
    </Section>
  );
}
