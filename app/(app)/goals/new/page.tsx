import type { Metadata } from "next";

export const metadata: Metadata = { title: "New goal" };

export { NewGoal as default } from "@/components/goals/form/write-goal";
