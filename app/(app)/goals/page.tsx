import { Plus, Workflow } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { GoalList } from "@/components/goals/goal-list";
import { ButtonLink } from "@/components/ui/button";
import { Page, PageHeader } from "@/components/ui/page";

export const metadata: Metadata = { title: "Goals" };

export default function GoalsPage(): ReactNode {
  return (
    <Page>
      <PageHeader
        title="Goals"
        description="What agents have been asked to do."
        actions={
          <>
            <ButtonLink href="/goals/new?by=team" permission="goals.write">
              <Workflow />
              Goal teams
            </ButtonLink>
            <ButtonLink href="/goals/new" variant="primary" permission="goals.write" className="max-md:hidden">
              <Plus />
              New goal
            </ButtonLink>
          </>
        }
      />
      <GoalList />
    </Page>
  );
}
