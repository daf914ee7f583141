import { z } from "zod";
import { closedObject } from "@/lib/base/closed-object";
import { duration } from "@/lib/base/durations";
import { usd } from "@/lib/base/money";
import { promptText } from "@/lib/base/text";

const text = promptText.refine((value) => value !== "", "Give it some text");
const name = z.string().trim().min(1).max(100);
const id = name.optional();

const check = z.discriminatedUnion("type", [
  closedObject({ id, type: z.literal("output_contains"), value: text }),
  closedObject({ id, type: z.literal("output_not_contains"), value: text }),
  closedObject({ id, type: z.literal("output_regex"), value: z.string().min(1).max(2000) }),
  closedObject({ id, type: z.literal("output_json_schema"), schema: z.record(z.string(), z.unknown()) }),
  closedObject({ id, type: z.literal("required_tool"), tool: name }),
  closedObject({ id, type: z.literal("max_duration"), duration }),
  closedObject({ id, type: z.literal("max_cost"), cost_usd: usd }),
  closedObject({ id, type: z.literal("command_succeeds"), command: text }),
  closedObject({ id, type: z.literal("business_outcome"), claim: text }),
]);

/** Limits appear among a proof's checks under this prefix. */
export const LIMIT_PREFIX = "limits.";

const acceptance = z
  .array(check)
  .max(100)
  .transform((checks) => checks.map((one, index) => ({ ...one, id: one.id ?? `${one.type}-${index + 1}` })))
  .superRefine((checks, context) => {
    for (const [index, one] of checks.entries()) {
      if (one.id.startsWith(LIMIT_PREFIX) || checks.findIndex((other) => other.id === one.id) < index) {
        context.addIssue({ code: "custom", path: [index, "id"], message: `The id "${one.id}" is taken` });
      }
    }
  });

export const mission = closedObject({
  goal: promptText.optional(),
  acceptance: acceptance.default([]),
  limits: closedObject({
    max_cost_usd: usd.optional(),
    max_duration: duration.optional(),
    allowed_tools: z.array(name, "Give a list of tools, or [] for none").max(100).optional(),
  }).default({}),
});

export type Mission = z.output<typeof mission>;
export type AcceptanceCheck = Mission["acceptance"][number];
