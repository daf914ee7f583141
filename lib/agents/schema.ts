import { z } from "zod";
import { harnessKind } from "./harnesses/schema";

export const savedAgent = z.object({ id: z.string(), revision: z.string(), warnings: z.array(z.string()) });

export type SavedAgent = z.infer<typeof savedAgent>;

export const agentOwner = z.object({ id: z.string(), name: z.string() });

export const agentSummary = z.object({
  id: z.string(),
  name: z.string(),
  description: z.string().nullable(),
  revision: z.string(),
  llm: z.object({ provider: z.string(), model: z.string() }).nullable().describe("Null for an outside agent"),
  harness: harnessKind.nullable(),
  runs_on: z.string().describe("Its provider and model, or its kind of harness and its program"),
  scripted: z.boolean(),
  sample: z.boolean().describe("It came with the sample, and goes with it"),
  frozen: z.boolean(),
  owner: agentOwner,
  updated_at: z.iso.datetime(),
});

export type AgentSummary = z.infer<typeof agentSummary>;

export const revisionView = z.object({
  revision: z.string(),
  yaml: z.string(),
  author: z.string(),
  created_at: z.iso.datetime(),
});

export type RevisionView = z.infer<typeof revisionView>;
