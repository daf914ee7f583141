"use server";

import { redirect } from "next/navigation";
import { formText, refusedForm } from "@/lib/access/forms";
import { resetPassword } from "@/lib/access/reset-password";
import type { FormState } from "@/lib/access/schema";
import { startSessionAfterLink } from "@/lib/access/session";

export async function resetPasswordAction(_previous: FormState, form: FormData): Promise<FormState> {
  const password = formText(form, "password");
  try {
    const { email } = await resetPassword({ password, token: formText(form, "token") });
    await startSessionAfterLink(email, password);
  } catch (error) {
    return refusedForm(error, {});
  }
  redirect("/");
}
