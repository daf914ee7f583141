"use client";

import { ArrowLeftRight } from "lucide-react";
import { lazy, type ReactNode, Suspense } from "react";
import { DiffViewer } from "@/components/diffs/diff-viewer";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Select } from "@/components/ui/field";
import { Section } from "@/components/ui/page";
import { Segmented } from "@/components/ui/segmented";
import { Loading } from "@/components/ui/states";
import { useUrlChoice, useUrlState } from "@/components/ui/use-url-state";
import type { Comparison, Contender } from "@/lib/goals/exploration/comparison-schema";

const OutputDiff = lazy(() => import("./output-diff"));

const subjects = [
  { value: "files", label: "Changes" },
  { value: "output", label: "Output" },
] as const;

type Side = { chosen: Contender | undefined; choose: (id: string) => void };

function useSide(param: string, contenders: Contender[], usual: Contender | undefined): Side {
  const [id, choose] = useUrlState(param);
  return { chosen: contenders.find(({ unit }) => unit.id === id) ?? usual, choose };
}

function SideSelect({ label, side, among }: { label: string; side: Side; among: Contender[] }): ReactNode {
  return (
    <Select
      aria-label={label}
      value={side.chosen?.unit.id}
      onChange={(event) => side.choose(event.target.value)}
      className="grow md:w-36"
    >
      {among.map(({ unit, name }) => (
        <option key={unit.id} value={unit.id}>
          {name}
        </option>
      ))}
    </Select>
  );
}

function FilesDiff({ projectId, from, to }: { projectId: string; from: Contender; to: Contender }): ReactNode {
  if (from.commit === null || to.commit === null) {
    return (
      <p className="text-muted">{from.commit === null ? from.name : to.name} has not started, so it has no files.</p>
    );
  }
  return (
    <>
      {from.base_commit !== to.base_commit && (
        <Callout>These two stand on different bases, so the diff also holds what changed between those.</Callout>
      )}
      <DiffViewer projectId={projectId} from={from.commit} to={to.commit} />
    </>
  );
}

export function PairDiff({
  comparison: { contenders, project_id },
  unitId,
}: {
  comparison: Comparison;
  unitId: string;
}): ReactNode {
  const [first, ...others] = contenders;
  const from = useSide("from", contenders, first);
  const to = useSide("to", contenders, others.find(({ unit }) => unit.id === unitId) ?? others[0]);
  const hasFiles = contenders.some(({ commit, base_commit }) => commit !== base_commit);
  const [subject, setSubject] = useUrlChoice("diff", ["files", "output"]);
  if (!from.chosen || !to.chosen) {
    return null;
  }
  const [before, after] = [from.chosen, to.chosen];

  function swap(): void {
    from.choose(after.unit.id);
    to.choose(before.unit.id);
  }

  const choices = (
    <>
      {hasFiles && (
        <Segmented
          label="What to compare"
          options={subjects}
          value={subject}
          onChange={setSubject}
          className="max-md:grow"
        />
      )}
      <div className="flex grow items-center gap-1">
        <SideSelect label="From" side={from} among={contenders} />
        <Button variant="ghost" size="icon" aria-label="Swap the two" onClick={swap}>
          <ArrowLeftRight />
        </Button>
        <SideSelect label="To" side={to} among={contenders} />
      </div>
    </>
  );
  return (
    <Section
      title="Diff between two"
      description={`Removed lines are ${before.name}'s, and added lines are ${after.name}'s.`}
      actions={choices}
    >
      {project_id && hasFiles && subject === "files" ? (
        <FilesDiff projectId={project_id} from={before} to={after} />
      ) : (
        <Suspense fallback={<Loading />}>
          <OutputDiff key={before.unit.id + after.unit.id} from={before.summary} to={after.summary} />
        </Suspense>
      )}
    </Section>
  );
}
