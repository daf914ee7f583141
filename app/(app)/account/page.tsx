import type { Metadata } from "next";
import type { ReactNode } from "react";
import { Account } from "@/components/access/account";
import { Page, PageHeader } from "@/components/ui/page";

export const metadata: Metadata = { title: "Account" };

export default function AccountPage(): ReactNode {
  return (
    <Page width="narrow">
      <PageHeader title="Account" />
      <Account />
    </Page>
  );
}
