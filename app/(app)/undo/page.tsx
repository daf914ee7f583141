import type { Metadata } from "next";
import type { ReactNode } from "react";
import { UndoPage } from "@/components/undo/undo-page";

export const metadata: Metadata = { title: "Safe Undo" };

export default function Page(): ReactNode {
  return <UndoPage />;
}
