import type { z } from "zod";
import { isReinsError, ReinsError } from "@/lib/base/errors";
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

/** Shows a refusal above what was typed. Any other error is a fault, and goes on up. */
export function refusedForm(error: unknown, values: FormState["values"]): FormState {
  if (!isReinsError(error)) {
    throw error;
  }
  return { error: error.message, values };
}
