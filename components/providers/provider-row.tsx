"use client";

import { Cpu, Pencil, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { client } from "@/components/api/client";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { Dialog, FormDialog } from "@/components/ui/dialog";
import { Row } from "@/components/ui/list";
import { ScriptedBadge } from "@/components/ui/status";
import { formatUsd } from "@/lib/base/money";
import type { ProviderView } from "@/lib/models/schema";
import { kindLabels } from "./kinds";
import { ModelTest } from "./model-test";
import { EditProviderForm } from "./provider-forms";

function ProviderActions({ provider }: { provider: ProviderView }): ReactNode {
  const { id } = provider;
  const quiet = { variant: "ghost", permission: "providers.manage" } as const;
  return (
    <>
      <Dialog
        title={`Test ${id}`}
        trigger={
          <Button {...quiet} size="sm" aria-label={`Test ${id}`}>
            Test
          </Button>
        }
      >
        <ModelTest provider={id} />
      </Dialog>
      <FormDialog
        wide
        title={`Edit ${id}`}
        trigger={
          <Button {...quiet} size="icon" aria-label={`Edit ${id}`}>
            <Pencil />
          </Button>
        }
      >
        {(close) => <EditProviderForm provider={provider} onDone={close} />}
      </FormDialog>
      <Confirm
        trigger={
          <Button {...quiet} size="icon" aria-label={`Remove ${id}`}>
            <Trash2 />
          </Button>
        }
        title="Remove this provider?"
        description="Its key and prices are deleted. A provider that an agent still uses cannot be removed."
        action={`Remove ${id}`}
        danger
        onConfirm={() => client.providers.remove({ id })}
      />
    </>
  );
}

export function ProviderRow({ provider }: { provider: ProviderView }): ReactNode {
  const { id, kind, base_url, has_api_key, prices, scripted, wait_until } = provider;
  const facts = [kindLabels[kind], base_url, has_api_key && "Key stored"].filter(Boolean);
  const priced = Object.entries(prices).map(
    ([model, price]) =>
      `${model}: ${formatUsd(price.input_per_mtok)} in, ${formatUsd(price.output_per_mtok)} out per million tokens`,
  );
  return (
    <Row
      leading={<Cpu />}
      title={id}
      badges={
        <>
          {scripted && <ScriptedBadge />}
          {wait_until && <Badge title="Its runs are waiting, and go on by themselves.">Rate limited</Badge>}
        </>
      }
      detail={<span className="whitespace-pre-line">{[facts.join(" · "), ...priced].join("\n")}</span>}
      actions={!scripted && <ProviderActions provider={provider} />}
    />
  );
}
