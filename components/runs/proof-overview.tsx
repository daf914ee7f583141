"use client";

import type { ReactNode } from "react";
import { Callout } from "@/components/ui/callout";
import { Disclosure } from "@/components/ui/disclosure";
import { LogView } from "@/components/ui/log-view";
import { Markdown } from "@/components/ui/markdown";
import { Section } from "@/components/ui/page";
import { Query } from "@/components/ui/query";
import type { ProofView } from "@/lib/proofs/schema";
import { Checks } from "./checks";
import { verdictOf } from "./describe-run";
import { ProofFigures } from "./figures";
import { SignedCalls } from "./signed-calls";
import { SignedRecord } from "./signed-record";
import { useSteps } from "./use-steps";
import { Waterfall } from "./waterfall";

export function ProofOverview({ proof }: { proof: ProofView }): ReactNode {
  const steps = useSteps(proof.run_id);
  const { tone, label, explanation } = verdictOf(proof);
  return (
    <div className="grid gap-10 xl:grid-cols-[minmax(0,1fr)_18rem]">
      <div className="min-w-0">
        <div className="mb-8 space-y-3">
          <Callout tone={tone} title={label}>
            {(proof.signature_valid && proof.error) || explanation}
          </Callout>
          <ProofFigures proof={proof} />
        </div>
        <Section title="Output">
          {proof.output ? <Markdown>{proof.output}</Markdown> : <p className="text-muted">The agent gave none.</p>}
          <Disclosure summary="Input">
            <LogView label="Input" text={proof.input} from="start" />
          </Disclosure>
        </Section>
        <Section title="Checks" description="A check proves only what it tests.">
          <Checks proof={proof} />
        </Section>
        <Section title="Calls">
          <Query of={steps}>{(all) => <Waterfall steps={all} />}</Query>
          <SignedCalls proof={proof} />
        </Section>
      </div>
      <SignedRecord proof={proof} />
    </div>
  );
}
