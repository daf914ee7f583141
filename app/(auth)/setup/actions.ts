"use server";

import { redirect } from "next/navigation";
import { formText, refusedForm } from "@/lib/access/forms";
import type { FormState } from "@/lib/access/schema";
import { startSessionAfterLink } from "@/lib/access/session";
import { redeemSetupLink } from "@/lib/access/setup-link";

export async function setUpAction(_previous: FormState, form: FormData): Promise<FormState> {
  const values = { name: formText(form, "name"), email: formText(form, "email") };
  const password = formText(form, "password");
  try {
    const admin = await redeemSetupLink({ ...values, password, token: formText(form, "token") });
    await startSessionAfterLink(admin.email, password);
  } catch (error) {
    return refusedForm(error, values);
  }
  redirect("/welcome");
}
