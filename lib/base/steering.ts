import { z } from "zod";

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
