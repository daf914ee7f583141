import type { ReactNode } from "react";
import { FileStatus, LineCounts } from "@/components/diffs/file-marks";
import { visibleName } from "@/components/diffs/visible-text";
import { Badge } from "@/components/ui/badge";
import { Section } from "@/components/ui/page";
import type { Comparison } from "@/lib/goals/exploration/comparison-schema";

export function CoverageMatrix({ comparison: { contenders, coverage } }: { comparison: Comparison }): ReactNode {
  const { files, total } = coverage;
  const extent = total > files.length ? ` These are the first ${files.length} of ${total} files.` : "";
  return (
    <Section title="File coverage" description={`What each proposal changes, against its base.${extent}`}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: A keyboard can scroll only what takes the focus. */}
      <figure aria-label="File coverage" tabIndex={0} className="relative max-h-112 overflow-auto rounded-lg border">
        <table className="w-full border-separate border-spacing-0 text-left">
          <thead className="sticky top-0 z-1">
            <tr className="whitespace-nowrap text-xs *:border-b *:bg-subtle *:px-3 *:py-2 *:font-medium">
              <th scope="col" className="sticky left-0 text-muted">
                File
              </th>
              {contenders.map(({ unit, name }) => (
                <th key={unit.id} scope="col" className="md:w-36">
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {files.map(({ path, identical, changes }) => (
              <tr key={path} className="*:px-3 *:py-2 not-last:*:border-b">
                <th scope="row" className="sticky left-0 min-w-32 bg-page font-normal">
                  <span className="flex flex-wrap items-center gap-x-2">
                    <code className="wrap-anywhere text-xs">{visibleName(path)}</code>
                    {identical && <Badge>Same in all</Badge>}
                  </span>
                </th>
                {contenders.map(({ unit }, column) => {
                  const change = changes[column];
                  return (
                    <td key={unit.id}>
                      {change ? (
                        <span className="flex items-center gap-2">
                          <FileStatus status={change.status} />
                          <LineCounts {...change} />
                        </span>
                      ) : (
                        <span role="img" aria-label="Not changed" className="text-muted">
                          –
                        </span>
                      )}
                    </td>
                  );
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </figure>
    </Section>
  );
}
