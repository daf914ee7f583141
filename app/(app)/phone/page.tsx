import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Devices } from "@/components/phone/devices";
import { Reach } from "@/components/phone/reach";
import { Slack } from "@/components/phone/slack";
import { Page, PageHeader } from "@/components/ui/page";

export const metadata: Metadata = { title: "Open on phone" };

export default function PhonePage(): ReactNode {
  return (
    <Page width="narrow">
      <PageHeader title="Open on phone" description="Install Reins, and hear when something needs you." />
      <Reach />
      <Devices />
      <Slack />
    </Page>
  );
}
