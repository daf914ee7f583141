import { z } from "zod";
import { prompt } from "./text";

export const signalSource = z.enum([
  "human",
  "reviewer",
  "rai",
  "rubberduck",
  "build_test",
  "agent",
  "step",
  "coordinator",
]);
export const severity = z.enum(["advisory", "request_changes", "blocking"]);
export const decision = z.enum(["steered_in_place", "fresh_dispatch", "proceeded", "advisory_noted"]);

export type SignalSource = z.infer<typeof signalSource>;
export type Severity = z.infer<typeof severity>;
export type Decision = z.infer<typeof decision>;

export const raisedSignal = z.object({
  feedback: prompt.describe("What is wrong, and what would put it right"),
  severity: severity.describe(
    "advisory is only recorded; request_changes sends the work back; blocking also calls a person",
  ),
  task_id: z.string().optional().describe("The task that it is about. By default, the tasks that yours depends on"),
});

export type RaisedSignal = z.infer<typeof raisedSignal>;

export const agentVerdict = z.object({
  verdict: z.enum(["approve", "request_changes", "block"]),
  notes: z.string().default("").describe("Your reasons. For each fault, name the file and what would fix it"),
});

export type AgentVerdict = z.infer<typeof agentVerdict>;
