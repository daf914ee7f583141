import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ProjectPage } from "@/components/projects/project-page";

type Props = { params: Promise<{ id: string }> };

export async function generateMetadata({ params }: Props): Promise<Metadata> {
  return { title: (await params).id };
}

export default async function Page({ params }: Props): Promise<ReactNode> {
  return <ProjectPage id={(await params).id} />;
}
