import { z } from "zod";
import { closedObject } from "@/lib/base/closed-object";

export const harnessKind = z.enum(["acp", "command"]);

export type HarnessKind = z.infer<typeof harnessKind>;

/** How the Agent Client Protocol sorts tool calls. */
export const callKind = z.enum(["read", "search", "think", "edit", "delete", "move", "execute", "fetch", "other"]);

export type CallKind = z.infer<typeof callKind>;

const argument = z
  .string()
  .max(100_000)
  .regex(/^[^\0]*$/, "Leave out the NUL character");

const variableName = z.string().regex(/^[A-Za-z_]\w{0,99}$/);

function variables<Value extends z.ZodType>(value: Value): z.ZodRecord<z.ZodString, Value> {
  return z.record(variableName, value, {
    error: ({ code }) => (code === "invalid_key" ? "Name it with letters, digits and _, such as API_KEY" : undefined),
  });
}

export const harness = closedObject({
  kind: harnessKind,
  command: z
    .array(argument, 'Give the program and its arguments as a list, such as ["opencode", "acp"]')
    .max(100)
    .refine(([program]) => program?.trim(), "Give the program to run"),
  /** Everyone who can read the definition sees these. Secrets belong in the agent's grant. */
  env: variables(argument).optional(),
  /** The kinds of call that an ACP agent may make without waiting for a person, when it asks. */
  auto_allow: z.array(callKind).max(100).optional(),
});

export type Harness = z.output<typeof harness>;

export function programOf({ command: [program = ""] }: Harness): string {
  return program.slice(program.lastIndexOf("/") + 1);
}
