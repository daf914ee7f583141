import { z } from "zod";

const call = { tool: z.string(), input: z.string().describe("The arguments, as JSON") };

/** What a question is about. A request for permission with none is about the command in its text. */
export const about = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("tool_call"),
    ...call,
    caution: z.string().nullable().describe("What to know before allowing it"),
  }),
  z.object({
    type: z.literal("uncertain_write"),
    ...call,
    write_id: z.string(),
    cause: z.string().describe("Why there is no answer"),
  }),
]);

export type About = z.infer<typeof about>;

/** A bare command can do all that the server's user can. A tool's reach was set by an admin beforehand. */
export function permissionToDecide(subject: About | null | undefined): "changes.decide" | "commands.allow" {
  return subject ? "changes.decide" : "commands.allow";
}
