"use client";

import { SquareTerminal } from "lucide-react";
import type { ReactNode } from "react";
import { CopyButton } from "@/components/ui/copy";
import { Dialog } from "@/components/ui/dialog";
import { gitUrl, proposalRef } from "@/lib/api/addresses";
import type { ProposalView } from "@/lib/proposals/schema";

type Proposal = Pick<ProposalView, "id" | "project_id">;

function Way({ title, hint, command }: { title: string; hint: string; command: string }): ReactNode {
  return (
    <section aria-label={title} className="space-y-2">
      <div className="flex items-end justify-between gap-4">
        <div>
          <h3 className="font-medium">{title}</h3>
          <p className="text-muted text-xs">{hint}</p>
        </div>
        <CopyButton value={command} />
      </div>
      <pre className="wrap-anywhere whitespace-pre-wrap rounded-md border bg-hover p-3 font-mono text-xs">
        {command}
      </pre>
    </section>
  );
}

/** Mounted only while the dialog is open, so it always has a browser to ask for the address. */
function Ways({ proposal: { id, project_id } }: { proposal: Proposal }): ReactNode {
  const { origin } = window.location;
  return (
    <div className="space-y-5">
      <Way
        title="With reins"
        hint="It reads an API token from REINS_TOKEN."
        command={`REINS_URL=${origin} reins checkout ${id}`}
      />
      <Way
        title="With git"
        hint="Give any user name, and an API token as the password."
        command={`git fetch ${gitUrl(origin, project_id)} ${proposalRef(id)} &&\ngit switch --detach FETCH_HEAD`}
      />
    </div>
  );
}

export function TryLocally({ proposal, className }: { proposal: Proposal; className?: string }): ReactNode {
  return (
    <Dialog
      wide
      title="Try it locally"
      description={`Run one of these in a clone of ${proposal.project_id}. The code will be outside the sandbox, so read it before you run it.`}
      trigger={
        <button type="button" className={className}>
          <SquareTerminal className="text-muted" />
          Try it locally
        </button>
      }
    >
      <Ways proposal={proposal} />
    </Dialog>
  );
}
