import type { Metadata } from "next";

export const metadata: Metadata = { title: "Run proofs" };

export { ProofsPage as default } from "@/components/runs/proofs-page";
