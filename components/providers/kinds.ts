import type { ProviderView } from "@/lib/models/schema";

export const kindLabels: Record<ProviderView["kind"], string> = {
  anthropic: "Anthropic",
  openai: "OpenAI",
  google: "Google",
  openai_compatible: "OpenAI-compatible",
  scripted: "Scripted replies",
};
