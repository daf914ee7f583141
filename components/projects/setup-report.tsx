import type { ReactNode } from "react";
import { Callout } from "@/components/ui/callout";
import { Disclosure } from "@/components/ui/disclosure";
import { Duration } from "@/components/ui/figures";
import { LogView } from "@/components/ui/log-view";
import { Status } from "@/components/ui/status";
import type { SetupReport, SetupStep } from "@/lib/projects/schema";

function StepResult({ step: { kind, command, exit_code, output, duration_ms } }: { step: SetupStep }): ReactNode {
  const summary = (
    <span className="flex min-w-0 items-center gap-2">
      <Status of="check" value={exit_code === 0 ? "pass" : "fail"} as="icon" />
      <code className="wrap-anywhere line-clamp-1 text-fg">{command}</code>
      <span className="shrink-0 font-normal">
        {Boolean(exit_code) && `exit ${exit_code} · `}
        <Duration ms={duration_ms} />
      </span>
    </span>
  );
  return (
    <Disclosure summary={summary} open={exit_code !== 0}>
      <LogView label={`Output of ${kind}`} text={output || "It printed nothing."} />
    </Disclosure>
  );
}

function Verdict({ ok, steps }: SetupReport): ReactNode {
  if (!ok) {
    return (
      <Callout tone="danger" title="The set-up failed">
        Read the output below. A refused download needs an allowed host, and a missing tool a readable path.
      </Callout>
    );
  }
  if (steps.length === 0) {
    return <Callout title="A workspace was made, with no command to try" />;
  }
  return <Callout tone="ok" title="The set-up works" />;
}

export function SetupResult({ report }: { report: SetupReport }): ReactNode {
  return (
    <div className="space-y-2">
      <Verdict {...report} />
      {report.steps.map((step) => (
        <StepResult key={step.kind} step={step} />
      ))}
    </div>
  );
}
