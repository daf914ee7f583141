import { ArrowUpRight } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import type { ProposalView } from "@/lib/proposals/schema";

export function PullRequestLink({ of }: { of: ProposalView }): ReactNode {
  return (
    of.pull_request && (
      <ButtonLink href={of.pull_request.url}>
        Pull request #{of.pull_request.number}
        <ArrowUpRight />
      </ButtonLink>
    )
  );
}
