import type { Metadata } from "next";

export const metadata: Metadata = { title: "Insights" };

export { InsightsPage as default } from "@/components/insights/insights-page";
