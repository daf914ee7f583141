import { z } from "zod";
import { closedObject } from "@/lib/base/closed-object";
import { title } from "@/lib/base/text";
import { projectSettings } from "@/lib/projects/settings";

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
  /** The id of the way of signing in that an ACP agent is told to take, if it must be told. */
  auth_method: title.optional(),
  /** The kinds of call that an ACP agent may make without waiting for a person, when it asks. */
  auto_allow: z.array(callKind).max(100).optional(),
});

export type Harness = z.output<typeof harness>;

export function programOf({ command: [program = ""] }: Harness): string {
  return program.slice(program.lastIndexOf("/") + 1);
}

export const MOST_CREDENTIALS = 50;

const { allowed_hosts, readable_paths } = projectSettings.shape;

export const grantChange = closedObject({
  id: z.string(),
  credentials: variables(argument.trim().min(1, "Give its value, or null to remove it").nullable())
    .optional()
    .describe("Secrets by the name of their variable. The others stay as they are, and null removes one."),
  allowed_hosts,
  readable_paths,
  in_simulations: z.boolean().optional().describe("Whether a simulation gets the credentials and hosts too."),
});

export type GrantChange = z.output<typeof grantChange>;

export const grantView = z.object({
  credentials: z.array(z.string()).describe("Their names. A value is never shown."),
  credentials_lost: z.boolean().describe("Whether they no longer decrypt, names and all. Give credentials anew."),
  allowed_hosts: z.array(z.string()),
  readable_paths: z.array(z.string()),
  in_simulations: z.boolean(),
});

export type GrantView = z.infer<typeof grantView>;

export const preset = z.object({
  id: z.string(),
  name: z.string(),
  install: z.string().describe("The command that installs it on the server."),
  harness,
  credentials: z.array(z.string()).describe("The variables that its grant needs."),
  allowed_hosts: z.array(z.string()),
  tested: z.boolean().describe("Whether the tests of Reins run it."),
});

export type Preset = z.infer<typeof preset>;
