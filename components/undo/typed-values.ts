import { messageOf } from "@/lib/base/errors";
import type { NewStep, ResourceContent } from "@/lib/undo/schema";

/** How a field is typed in: a string as it reads, any other value as JSON. */
export type Typed = { form: "text" | "json" | "absent"; text: string };

/** A textarea turns each carriage return into a line feed, so a string with one is edited as JSON. */
export function toTyped(json: string | null): Typed {
  if (json === null) {
    return { form: "absent", text: "" };
  }
  const value: unknown = JSON.parse(json);
  return typeof value === "string" && !value.includes("\r")
    ? { form: "text", text: value }
    : { form: "json", text: json };
}

export function faultIn({ form, text }: Typed): string | undefined {
  try {
    if (form === "json") {
      JSON.parse(text);
    }
    return undefined;
  } catch (error) {
    return `This is not JSON: ${messageOf(error)}. Choose Text for words.`;
  }
}

/** `fields` goes as text, in which a large number keeps its digits. */
export function recordStep(resourceId: string, edited: ReadonlyMap<string, Typed>): NewStep {
  const entries = [...edited];
  const members = entries
    .filter(([, { form }]) => form !== "absent")
    .map(([field, { form, text }]) => `${JSON.stringify(field)}:${form === "text" ? JSON.stringify(text) : text}`);
  const remove = entries.filter(([, { form }]) => form === "absent").map(([field]) => field);
  return { resource_id: resourceId, fields: `{${members.join(",")}}`, remove };
}

export function documentText({ values }: ResourceContent): string {
  return values[0]?.value ?? "";
}

/** Gives back the line endings that the textarea took away. */
export function documentStep(resourceId: string, original: string, typed: string): NewStep {
  return { resource_id: resourceId, text: original.includes("\r\n") ? typed.replace(/\r?\n/g, "\r\n") : typed };
}
