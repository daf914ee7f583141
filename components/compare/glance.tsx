import type { ReactNode } from "react";
import { Duration, Money } from "@/components/ui/figures";
import { Status } from "@/components/ui/status";
import type { Contender } from "@/lib/goals/exploration/comparison-schema";

function Passed({ contender: { proposal, checks } }: { contender: Contender }): ReactNode {
  const results = [
    ...(proposal?.evidence ?? []).map(({ exit_code }) => exit_code === 0),
    ...checks.map(({ status }) => status === "pass"),
  ];
  const passed = results.filter(Boolean).length;
  return results.length === 0 ? "–" : `${passed} of ${results.length}`;
}

/** A line for each fork, for when their cards do not fit side by side. */
export function Glance({ contenders }: { contenders: Contender[] }): ReactNode {
  return (
    <table aria-label="At a glance" className="w-full text-right text-xs tabular-nums md:text-sm">
      <thead>
        <tr className="align-bottom text-muted *:pb-1.5 *:font-normal">
          <th scope="col" className="text-left">
            Attempt
          </th>
          <th scope="col">Passed</th>
          <th scope="col">Cost</th>
          <th scope="col">Time</th>
          <th scope="col">Claims</th>
        </tr>
      </thead>
      <tbody>
        {contenders.map((contender) => {
          const { unit, name, duration_ms, confidence } = contender;
          return (
            <tr key={unit.id} className="border-t">
              <th scope="row" className="text-left font-medium text-sm">
                <a href={`#${unit.id}`} className="flex min-h-11 items-center gap-2 md:min-h-8">
                  <Status of="unit" value={unit.status} reason={unit.reason} as="icon" />
                  {name}
                </a>
              </th>
              <td>
                <Passed contender={contender} />
              </td>
              <td>
                <Money usd={unit.spent_usd} />
              </td>
              <td>
                <Duration ms={duration_ms} />
              </td>
              <td className="text-muted">{confidence === null ? "–" : `${confidence}% sure`}</td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}
