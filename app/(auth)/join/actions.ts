"use server";

import { redirect } from "next/navigation";
import { formText, refusedForm } from "@/lib/access/forms";
import { acceptInvitation } from "@/lib/access/invitations";
import type { FormState } from "@/lib/access/schema";
import { startSessionAfterLink } from "@/lib/access/session";

export async function joinAction(_previous: FormState, form: FormData): Promise<FormState> {
  const values = { name: formText(form, "name") };
  const password = formText(form, "password");
  try {
    const { email } = await acceptInvitation({ ...values, password, token: formText(form, "token") });
    await startSessionAfterLink(email, password);
  } catch (error) {
    return refusedForm(error, values);
  }
  redirect("/");
}
