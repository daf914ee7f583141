import { isReinsError } from "@/lib/base/errors";
import type { FormState } from "./schema";

export function formText(form: FormData, field: string): string {
  const value = form.get(field);
  return typeof value === "string" ? value : "";
}

/** Shows a refusal above what was typed. Any other error is a fault, and goes on up. */
export function refusedForm(error: unknown, values: FormState["values"]): FormState {
  if (!isReinsError(error)) {
    throw error;
  }
  return { error: error.message, values };
}
