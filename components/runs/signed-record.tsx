import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { DownloadLink } from "@/components/ui/button";
import { CopyButton, CopyId } from "@/components/ui/copy";
import { Fact, Facts } from "@/components/ui/facts";
import { formatMoment } from "@/components/ui/format-time";
import { Link } from "@/components/ui/link";
import { statuses } from "@/components/ui/statuses";
import { SHORT_HASH } from "@/lib/base/hashes";
import type { ProofView } from "@/lib/proofs/schema";
import { KEY_FILE, PublicKeyLink } from "./public-key-link";

function Hash({ label, value }: { label: string; value: string | null }): ReactNode {
  return (
    value && (
      <Fact label={label}>
        <CopyId value={value} length={SHORT_HASH} />
      </Fact>
    )
  );
}

function Panel({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="space-y-3 not-first:border-t not-first:pt-5">
      <h2 className="font-semibold">{title}</h2>
      {children}
    </section>
  );
}

/** The rest of what the proof signs, and how to check the signature without this server. */
export function SignedRecord({ proof }: { proof: ProofView }): ReactNode {
  const command = `reins verify reins-proof-${proof.run_id}.jsonl --key ${KEY_FILE}`;
  return (
    <div className="space-y-5">
      <Panel title="Signed record">
        <Facts>
          <Fact label="Outcome">{statuses.run[proof.outcome].label}</Fact>
          <Fact label={proof.harness ? "Harness" : "Model"}>
            <code className="text-xs">
              {proof.provider}/{proof.model}
            </code>
          </Fact>
          <Hash label="Revision" value={proof.revision} />
          {proof.project_id && <Fact label="Project">{proof.project_id}</Fact>}
          <Hash label="Base tree" value={proof.base_tree} />
          <Hash label="Final tree" value={proof.final_tree} />
          <Hash label="Input" value={proof.input_sha256} />
          <Hash label="Output" value={proof.output_sha256} />
          <Fact label="Started">{formatMoment(proof.started_at)}</Fact>
          <Fact label="Finished">{formatMoment(proof.finished_at)}</Fact>
        </Facts>
      </Panel>
      <Panel title="Signature">
        <Facts>
          <Fact label="State">
            {proof.signature_valid ? "Valid, checked just now" : <span className="text-danger">Not valid</span>}
          </Fact>
          <Fact label="In chain">
            #{proof.seq}
            {proof.previous ? (
              <>
                , after{" "}
                <Link href={`/runs?q=${proof.previous}`} className="link">
                  #{proof.seq - 1}
                </Link>
              </>
            ) : (
              ", the first"
            )}
          </Fact>
          <Hash label="Hash" value={proof.hash} />
        </Facts>
        <p className="text-muted">
          This is the server's own signature, not an outside auditor's. A valid one shows that the record has not
          changed since the run ended.
        </p>
      </Panel>
      <Panel title="Verify it offline">
        <div className="flex flex-wrap gap-2">
          <DownloadLink href={`/api/v1/runs/${proof.run_id}/proof/export`}>
            <Download />
            Download proof
          </DownloadLink>
          <PublicKeyLink />
        </div>
        <pre className="wrap-anywhere whitespace-pre-wrap rounded-lg border bg-subtle p-3 text-xs leading-5">
          {command}
        </pre>
        <CopyButton value={command}>Copy command</CopyButton>
      </Panel>
    </div>
  );
}
