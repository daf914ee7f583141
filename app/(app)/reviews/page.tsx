import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ReviewList } from "@/components/reviews/review-list";
import { Page, PageHeader } from "@/components/ui/page";

export const metadata: Metadata = { title: "Reviews" };

export default function ReviewsPage(): ReactNode {
  return (
    <Page>
      <PageHeader title="Reviews" description="Every change that an agent has proposed." />
      <ReviewList />
    </Page>
  );
}
