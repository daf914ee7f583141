import { z } from "zod";
import { closedObject } from "@/lib/base/closed-object";
import { spellDuration } from "@/lib/base/durations";
import { limits } from "@/lib/base/limits";
import { promptText } from "@/lib/base/text";
import { ToolPolicy, WriteStatus } from "@/prisma/generated/enums";

const MOST_ENTRIES = 100;

/** It starts each of its tools' names, and Gemini takes only names that start with a letter. */
const serverId = z
  .string()
  .regex(/^[a-z][a-z0-9-]{0,23}$/, "Use up to 24 lower-case letters, digits and hyphens, starting with a letter");

const word = z
  .string()
  .max(16_384)
  .refine((text) => !text.includes("\0"), "Leave out the NUL character");

function table(name: z.ZodString, value: z.ZodString, advice: string): z.ZodRecord<z.ZodString, z.ZodString> {
  return z
    .record(name, value, { error: (issue) => (issue.code === "invalid_key" ? advice : undefined) })
    .refine((entries) => Object.keys(entries).length <= MOST_ENTRIES, `Give at most ${MOST_ENTRIES}`);
}

const variables = table(
  z.string().regex(/^[A-Za-z_]\w{0,127}$/),
  word,
  "Use letters, digits and underscores in a name",
);

const headers = table(
  z.string().regex(/^[\w-]{1,128}$/),
  word.regex(/^[ -~]+$/, "Give a value of one line, in ASCII"),
  "Use letters, digits and hyphens in a name",
);

const command = z
  .array(word, 'Give the program and its arguments as a list, such as ["npx", "-y", "some-server"]')
  .max(MOST_ENTRIES)
  .refine(([program]) => Boolean(program), "Name the program first");

const url = z
  .url({ protocol: /^https?$/, error: "Give an http or https address, such as https://example.com/mcp", abort: true })
  .max(2000)
  .refine(
    (address) => new URL(address).username === "" && new URL(address).password === "",
    "Take the user and password out of the address, and give them in headers",
  );

const editable = {
  command: command.optional().describe("For a stdio server: the program and its arguments. No shell reads them"),
  env: variables.optional().describe("Variables that are secret: sealed, masked and never shown again"),
  plain_env: variables.optional().describe("Variables that are no secret"),
  url: url.optional().describe("For a streamable HTTP server"),
  headers: headers.optional().describe("Sealed, masked and never shown again"),
  allow_private_host: z.boolean().optional(),
  timeout_ms: z
    .int()
    .min(1)
    .max(limits.mcpCallMs, `Keep it within the limit of ${spellDuration(limits.mcpCallMs)}`)
    .optional()
    .describe("How long one call may take"),
};

export const newServer = closedObject({ id: serverId, ...editable }).meta({ examples: [{ id: "ID", url: "URL" }] });

/** A field that is left out stays as it is. A table is replaced whole. */
export const serverChanges = closedObject({ id: z.string(), ...editable });

const secret_names = z.array(z.string()).describe("The names in env or headers");

export const endpoint = z.discriminatedUnion("transport", [
  z.object({
    transport: z.literal("stdio"),
    command: z.array(z.string()),
    plain_env: z.record(z.string(), z.string()),
    secret_names,
  }),
  z.object({ transport: z.literal("http"), url: z.string(), allow_private_host: z.boolean(), secret_names }),
]);

export const serverView = z.object({
  id: z.string(),
  endpoint,
  timeout_ms: z.number(),
  error: z.string().nullable().describe("Why its tools could not be listed, the last time that was tried"),
  sample: z.boolean(),
  refreshed_at: z.iso.datetime(),
  created_at: z.iso.datetime(),
});

export const jsonObject = z.record(z.string(), z.unknown());

export const toolView = z.object({
  id: z.string().describe("The name by which it is granted and called"),
  server_id: z.string(),
  name: z.string().describe("The server's own name for it"),
  description: z.string(),
  input_schema: jsonObject,
  fingerprint: z.string(),
  policy: z.enum(ToolPolicy),
  read_only: z.boolean(),
  read_only_hint: z.boolean().describe("What the server claims. It decides nothing"),
  changed: z.boolean().describe("The server has changed it since an admin last chose for it"),
});

export const toolChanges = closedObject({
  id: z.string(),
  policy: z.enum(ToolPolicy).optional(),
  read_only: z.boolean().optional(),
  fingerprint: z
    .string()
    .optional()
    .describe("If given, the change is refused once the tool is no longer as you read it"),
});

export const writeView = z.object({
  id: z.string(),
  status: z.enum(WriteStatus),
  run_id: z.string(),
  tool: z.string(),
  input: z.string().describe("The arguments, as JSON"),
  result: z.string().nullable().describe("What the server answered, or why there is no answer"),
  settled_by: z.string().nullable(),
  notes: z.string().nullable(),
  created_at: z.iso.datetime(),
});

export const finding = closedObject({
  id: z.string(),
  happened: z.boolean("Give true if the write took effect, and false if it did not"),
  notes: promptText.optional(),
});

export type ServerInput = z.output<typeof serverChanges>;
export type Endpoint = z.infer<typeof endpoint>;
export type ServerView = z.infer<typeof serverView>;
export type ToolView = z.infer<typeof toolView>;
export type ToolChanges = z.output<typeof toolChanges>;
export type WriteView = z.infer<typeof writeView>;
export type Finding = z.output<typeof finding>;
