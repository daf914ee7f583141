import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Inbox } from "@/components/inbox/inbox";
import { ServiceWorker } from "@/components/phone/service-worker";
import { Page } from "@/components/ui/page";

export const metadata: Metadata = { title: "Inbox" };

export default function InboxPage(): ReactNode {
  return (
    <Page>
      <Inbox />
      <ServiceWorker />
    </Page>
  );
}
