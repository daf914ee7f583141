import type { z } from "zod";
import { ReinsError, refusalIn } from "@/lib/base/errors";
import { describeIssues } from "@/lib/base/issues";
import type { FormState } from "./schema";

export function formText(form: FormData, field: string): string {
  const value = form.get(field);
  return typeof value === "string" ? value : "";
}

export function parseForm<Fields>(schema: z.ZodType<Fields>, given: unknown): Fields {
  const parsed = schema.safeParse(given);
  if (!parsed.success) {
    throw new ReinsError("invalid_input", describeIssues(parsed.error.issues));
  }
  return parsed.data;
}

/** Shows a refusal above what was typed. */
export function refusedForm(error: unknown, values: FormState["values"]): FormState {
  return { error: refusalIn(error), values };
}
