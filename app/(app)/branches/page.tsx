import type { Metadata } from "next";
import type { ReactNode } from "react";
import { BranchesPage } from "@/components/branches/branches-page";

export const metadata: Metadata = { title: "Branches" };

export default function Page(): ReactNode {
  return <BranchesPage />;
}
