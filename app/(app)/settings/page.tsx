import type { Metadata } from "next";
import type { ReactNode } from "react";
import { People } from "@/components/access/people";
import { Tokens } from "@/components/access/tokens";
import { Projects } from "@/components/projects/projects";
import { Providers } from "@/components/providers/providers";
import { Instance } from "@/components/settings/instance";
import { Workers } from "@/components/settings/workers";
import { McpServers } from "@/components/tools/mcp-servers";
import { Page, PageHeader } from "@/components/ui/page";
import { Tabs } from "@/components/ui/tabs";
import { Webhooks } from "@/components/webhooks/webhooks";

export const metadata: Metadata = { title: "Settings" };

export default function SettingsPage(): ReactNode {
  return (
    <Page width="narrow">
      <PageHeader title="Settings" />
      <Tabs
        label="Settings"
        tabs={[
          { value: "models", label: "Models", content: <Providers /> },
          { value: "projects", label: "Projects", content: <Projects /> },
          { value: "people", label: "People", content: <People /> },
          { value: "tools", label: "Tools", content: <McpServers /> },
          { value: "tokens", label: "API tokens", content: <Tokens /> },
          { value: "webhooks", label: "Webhooks", content: <Webhooks /> },
          { value: "workers", label: "Workers", content: <Workers /> },
          { value: "instance", label: "Instance", content: <Instance /> },
        ]}
      />
    </Page>
  );
}
