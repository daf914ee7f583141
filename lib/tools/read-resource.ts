import { z } from "zod";
import { closedObject } from "@/lib/base/closed-object";
import { limits } from "@/lib/base/limits";
import { db } from "@/lib/platform/db/connection";
import { maskSecrets } from "@/lib/platform/masking";
import { fieldsOf, loadResource } from "@/lib/undo/resource";
import { readContent } from "@/lib/undo/views";
import { defineTool } from "./tool";

/** Leaves room for the note on where to go on. */
const PART_CHARS = limits.toolResultChars - 200;

export const readResourceTool = defineTool({
  name: "read_resource",
  description:
    "Reads a record or a document in another system, of those that an admin has registered. " +
    "With no resource_id, lists them. A record shows only the fields that may be changed, and leaves out absent ones.",
  input: closedObject({
    resource_id: z.string().optional(),
    offset: z.int().min(0).default(0).describe("The character to start at, for a long resource"),
  }),
  files: "none",
  subject: ({ resource_id }) => resource_id ?? "all resources",
  async run({ resource_id, offset }, { signal }) {
    // Masked whole, since a secret that is cut in two would not be recognised.
    const text = maskSecrets(await (resource_id === undefined ? listResources() : readResource(resource_id, signal)));
    const end = offset + PART_CHARS;
    const more = end < text.length ? `\n[${text.length - end} more characters. Read on with offset ${end}.]` : "";
    return text.slice(offset, end).toWellFormed() + more || "[There is no text here.]";
  },
});

async function listResources(): Promise<string> {
  const resources = await db().resource.findMany({ orderBy: { id: "asc" } });
  const lines = resources.map((resource) =>
    resource.kind === "json_record"
      ? `${resource.id}: json_record with the fields ${JSON.stringify(fieldsOf(resource))}`
      : `${resource.id}: webdav_text`,
  );
  return lines.join("\n") || "No resource is registered.";
}

async function readResource(id: string, signal: AbortSignal): Promise<string> {
  const resource = await loadResource(db(), id);
  const { values } = await readContent(resource, signal);
  if (resource.kind === "webdav_text") {
    return values[0]?.value ?? "";
  }
  const present = values.filter(({ value }) => value !== null);
  return `{${present.map(({ field, value }) => `${JSON.stringify(field)}: ${value}`).join(", ")}}`;
}
