import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ReleasesPage } from "@/components/releases/releases-page";

type Props = { params: Promise<{ id: string }> };

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: `Releases of ${(await params).id}` };
}

export default async function Page({ params }: Props): Promise<ReactNode> {
  return <ReleasesPage id={(await params).id} />;
}
