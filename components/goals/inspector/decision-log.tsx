"use client";

import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Query } from "@/components/ui/query";
import { Loading } from "@/components/ui/states";
import { describeBeat } from "../timeline/describe-beat";
import { Line } from "../timeline/line";
import { type Beat, isDecision, narrow } from "../timeline/story";
import { useStory } from "../timeline/use-story";
import { unitsUnder } from "../tree/nodes";
import { UnitName, useUnits } from "../units";
import type { Inspected } from "./inspected";
import { Nothing } from "./part";

const AT_A_TIME = 50;

type BeatListProps = { goalId: string; choose: (beats: Beat[]) => Beat[] };

/** Some of the timeline's beats, oldest first. The earliest of many wait to be asked for. */
export function BeatList({ goalId, choose }: BeatListProps): ReactNode {
  const { selected } = useUnits();
  const [room, setRoom] = useState(AT_A_TIME);

  function draw(chosen: Beat[]): ReactNode {
    const shown = chosen.slice(-room).filter((beat) => beat.type !== "run.step");
    if (shown.length === 0) {
      return <Nothing>Reviews, steering, forks and picks are recorded here as they happen.</Nothing>;
    }
    return (
      <>
        {chosen.length > room && (
          <Button size="sm" onClick={() => setRoom(room + AT_A_TIME)} className="mb-2">
            Show earlier ({chosen.length - room})
          </Button>
        )}
        <ol aria-label="Decision log" className="[&>li>div]:px-0">
          {shown.map((beat, index) => (
            <li key={beat.seq}>
              {beat.unit_id !== (shown[index - 1]?.unit_id ?? selected?.id) && (
                <p className="flex text-xs empty:hidden">
                  <UnitName id={beat.unit_id} />
                </p>
              )}
              <Line {...describeBeat(beat)} at={beat.created_at} />
            </li>
          ))}
        </ol>
      </>
    );
  }

  return (
    <Query of={useStory(goalId)}>{({ story, behind }) => (behind ? <Loading /> : draw(choose(story.beats)))}</Query>
  );
}

/** What was decided about a unit and all under it. */
export function DecisionLog({ goal, node }: Inspected): ReactNode {
  const { tree } = useUnits();
  const own = tree.byId.get(node.unit.id) ?? tree.top;
  const isOfGoal = own === tree.top || own.id === goal.root.id;
  const about = (beats: Beat[]): Beat[] =>
    isOfGoal ? beats : narrow(beats, new Set(unitsUnder(own).map(({ id }) => id)));
  return <BeatList goalId={goal.id} choose={(beats) => about(beats).filter(isDecision)} />;
}
