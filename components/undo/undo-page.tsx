"use client";

import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { ButtonLink } from "@/components/ui/button";
import { Page, PageHeader } from "@/components/ui/page";
import { Tabs } from "@/components/ui/tabs";
import { ChangeList } from "./change-list";
import { Resources } from "./resources";

export function UndoPage(): ReactNode {
  return (
    <Page>
      <PageHeader
        title="Safe Undo"
        description="Reviewed, reversible changes outside git. Only the resources configured here are covered: what a shell command or an MCP tool does cannot be undone."
        actions={
          <ButtonLink href="/undo/new" variant="primary" permission="changes.prepare">
            <Plus />
            Prepare a change
          </ButtonLink>
        }
      />
      <Tabs
        label="Safe Undo"
        tabs={[
          { value: "changes", label: "Changes", content: <ChangeList /> },
          { value: "resources", label: "Resources", content: <Resources /> },
        ]}
      />
    </Page>
  );
}
