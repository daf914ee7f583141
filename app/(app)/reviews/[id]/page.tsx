import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ReviewPage } from "@/components/reviews/review-page";

export const metadata: Metadata = { title: "Review" };

export default async function Page({ params }: { params: Promise<{ id: string }> }): Promise<ReactNode> {
  const { id } = await params;
  return <ReviewPage key={id} id={id} />;
}
