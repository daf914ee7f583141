import type { ReactNode } from "react";
import { CopyId } from "@/components/ui/copy";
import { SHORT_HASH } from "@/lib/base/hashes";
import type { ProofView } from "@/lib/proofs/schema";
import { Fold } from "./fold";
import { CallStatus } from "./tool-call";

/** The transcript is outside the signature, which holds a hash of each call's input and result in its place. */
export function SignedCalls({ proof: { calls, tool_calls } }: { proof: ProofView }): ReactNode {
  if (calls.length === 0) {
    return null;
  }
  const numbered = calls.map((call, index) => ({ ...call, number: tool_calls - calls.length + index + 1 }));
  return (
    <div className="overflow-hidden rounded-lg border">
      <Fold summary={<span className="text-muted">Tool calls as signed, by hash</span>}>
        <table className="w-full table-fixed text-left text-xs">
          <thead className="text-muted">
            <tr className="*:py-1 *:font-normal">
              <th className="w-2/5">Tool</th>
              <th>Input</th>
              <th>Result</th>
            </tr>
          </thead>
          <tbody>
            {numbered.map(({ number, tool, status, effect, inherited, input_sha256, result_sha256 }) => (
              <tr key={number} className="border-t *:py-1.5 *:pr-2">
                <td>
                  <code>{tool}</code> {inherited && <span className="text-muted">in an earlier run </span>}
                  <CallStatus status={status} effect={effect} />
                </td>
                <td>
                  <CopyId value={input_sha256} length={SHORT_HASH} />
                </td>
                <td>
                  <CopyId value={result_sha256} length={SHORT_HASH} />
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </Fold>
    </div>
  );
}
