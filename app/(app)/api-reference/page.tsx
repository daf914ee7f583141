import type { Metadata } from "next";

export const metadata: Metadata = { title: "API reference" };

export { ApiReference as default } from "@/components/api-reference/api-reference";
