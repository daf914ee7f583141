import type { Metadata } from "next";

export const metadata: Metadata = { title: "New agent" };

export { NewAgent as default } from "@/components/agents/new-agent";
