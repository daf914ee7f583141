"use client";

import type { ReactNode } from "react";
import { Callout } from "@/components/ui/callout";
import { Disclosure } from "@/components/ui/disclosure";
import { LogView } from "@/components/ui/log-view";
import { Markdown } from "@/components/ui/markdown";
import { Section } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import { RunChanges } from "@/components/undo/run-changes";
import { limits } from "@/lib/base/limits";
import type { ProofView } from "@/lib/proofs/schema";
import { Checks, ReplayVerdict } from "./checks";
import { verdictOf } from "./describe-run";
import { ProofFigures } from "./figures";
import { SignedCalls } from "./signed-calls";
import { SignedRecord } from "./signed-record";
import { useSteps } from "./use-steps";
import { Waterfall } from "./waterfall";

function causeOf(proof: ProofView): string {
  const { signature_valid, error, outcome, verification, checks } = proof;
  const unknown = checks.filter(({ status }) => status === "unknown").map(({ id }) => id);
  if (signature_valid && outcome === "succeeded" && verification === "unverified") {
    return unknown.length > 0
      ? `The agent finished, but nothing that Reins observed settles ${unknown.join(", ")}.`
      : "The agent finished, but it has no acceptance check to be held to.";
  }
  return (signature_valid && error) || verdictOf(proof).explanation;
}

export function ProofOverview({ proof }: { proof: ProofView }): ReactNode {
  const steps = useSteps(proof.run_id);
  const { tone, label } = verdictOf(proof);
  const isClipped = (proof.output ?? "").length > limits.proofTextChars;
  return (
    <div className="grid gap-10 xl:grid-cols-[minmax(0,1fr)_18rem]">
      <div className="min-w-0">
        <div className="mb-8 space-y-3">
          <Callout tone={tone} title={label}>
            {causeOf(proof)}
          </Callout>
          <ProofFigures proof={proof} />
          {proof.harness && (
            <p className="text-muted">
              An outside agent did this work. Reins saw its files, output and time, but has only its word for the tools
              that it used and what it cost.
            </p>
          )}
        </div>
        <ReplayVerdict proof={proof} />
        <Section title="Output" description={isClipped && "The proof keeps both ends. The transcript has all of it."}>
          {proof.output ? <Markdown>{proof.output}</Markdown> : <p className="text-muted">The agent gave none.</p>}
          <Disclosure summary="Input">
            <LogView label="Input" text={proof.input} from="start" />
          </Disclosure>
        </Section>
        <Section title="Checks" description="A check proves only what it tests.">
          <Checks proof={proof} />
        </Section>
        <RunChanges runId={proof.run_id} />
        <Section title="Calls" description="Drawn from the transcript. The proof signs a hash of each tool call.">
          <Query of={steps}>{(all) => <Waterfall steps={all} />}</Query>
          <SignedCalls proof={proof} />
        </Section>
      </div>
      <SignedRecord proof={proof} />
    </div>
  );
}
