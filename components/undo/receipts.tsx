import type { ReactNode } from "react";
import { RelativeTime } from "@/components/ui/figures";
import { List, Row } from "@/components/ui/list";
import { Section } from "@/components/ui/page";
import { Status } from "@/components/ui/status";
import type { ChangeView, ReceiptView } from "@/lib/undo/schema";
import { actionLabels } from "./action-labels";

function wireFacts({ http_status, etag_before, etag_after }: ReceiptView): string {
  const facts = [
    http_status && `HTTP ${http_status}`,
    etag_before && `If-Match ${etag_before}`,
    etag_after && `read as ${etag_after}`,
  ];
  return facts.filter(Boolean).join(" · ");
}

export function Receipts({ change: { receipts, steps } }: { change: ChangeView }): ReactNode {
  if (receipts.length === 0) {
    return null;
  }
  return (
    <Section title="Receipts" description="What was sent, and what was seen afterwards.">
      <List label="Receipts">
        {receipts.map((receipt) => (
          <Row
            key={receipt.id}
            title={`${actionLabels[receipt.action].verb} ${steps[receipt.position - 1]?.resource_id}`}
            badges={<Status of="receipt" value={receipt.outcome} />}
            detail={
              <>
                <p>{receipt.detail}</p>
                <code className="text-xs">{wireFacts(receipt)}</code>
              </>
            }
            meta={
              <>
                <span>{receipt.confirmed_by}</span>
                <RelativeTime at={receipt.created_at} />
              </>
            }
          />
        ))}
      </List>
    </Section>
  );
}
