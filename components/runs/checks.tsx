import clsx from "clsx";
import type { ReactNode } from "react";
import { Callout } from "@/components/ui/callout";
import { Fact, Facts } from "@/components/ui/facts";
import { Link } from "@/components/ui/link";
import { List } from "@/components/ui/list";
import { LogView } from "@/components/ui/log-view";
import { Section } from "@/components/ui/page";
import { Status } from "@/components/ui/status";
import type { JudgedCheck, ProofView } from "@/lib/proofs/schema";
import { Attest, Attestation } from "./attestation";

function Check({ proof, check }: { proof: ProofView; check: JudgedCheck }): ReactNode {
  const attestations = proof.attestations.filter(({ check_id }) => check_id === check.id).reverse();
  const attestable = check.type === "business_outcome" && !proof.simulation && proof.signature_valid;
  const [found, ...output] = check.actual.split("\n");
  return (
    <li className="grid gap-x-6 gap-y-2 px-3.5 py-3 md:grid-cols-[12rem_minmax(0,1fr)]">
      <div className="flex items-start justify-between gap-x-3 gap-y-1.5 md:flex-col md:justify-start">
        <code className="wrap-anywhere font-medium text-xs leading-5">{check.id}</code>
        <Status of="check" value={check.status} />
      </div>
      <div className="min-w-0 space-y-3">
        <Facts>
          <Fact label="Expected">{check.expected}</Fact>
          <Fact label="Actual">
            <span className={clsx(check.status === "fail" && "text-danger")}>{found}</span>
          </Fact>
          {attestations.length > 0 && (
            <Fact label="Attested">
              <div className="space-y-2">
                {attestations.map((said) => (
                  <Attestation key={said.id} said={said} />
                ))}
              </div>
            </Fact>
          )}
        </Facts>
        {output.length > 0 && <LogView label={`Output of ${check.id}`} text={output.join("\n")} />}
        {attestable && <Attest runId={proof.run_id} check={check} />}
      </div>
    </li>
  );
}

/** What a regression check or a backtest made of a replay. Its standard need not be the mission's. */
export function ReplayVerdict({ proof }: { proof: ProofView }): ReactNode {
  const { replay } = proof;
  if (!replay?.signature_valid) {
    return replay && <Callout tone="danger" title="This replay's verdict was changed after it was signed" />;
  }
  const checkId = replay.regression_check_id;
  const standard = checkId ? (
    <Link href={`/regression-checks/${checkId}`} className="link">
      a regression check
    </Link>
  ) : (
    "a backtest"
  );
  return (
    <Section title="Verdict as a replay">
      <p className="mb-3 flex flex-wrap items-center gap-x-2">
        <Status of="check" value={replay.verdict} />
        <span>
          Judged by {standard}, whatever the mission made of it. {replay.reason}
        </span>
      </p>
      {replay.findings.length > 0 && (
        <List label="Findings">
          {replay.findings.map((check) => (
            <Check key={check.id} proof={proof} check={check} />
          ))}
        </List>
      )}
    </Section>
  );
}

export function Checks({ proof }: { proof: ProofView }): ReactNode {
  if (proof.checks.length === 0) {
    return (
      <p className="text-muted">None. Give the agent a mission with acceptance checks to have its runs verified.</p>
    );
  }
  return (
    <List label="Checks">
      {proof.checks.map((check) => (
        <Check key={check.id} proof={proof} check={check} />
      ))}
    </List>
  );
}
