"use server";

import { redirect } from "next/navigation";
import { formText, refusedForm } from "@/lib/access/forms";
import { sameSitePath } from "@/lib/access/same-site";
import type { FormState } from "@/lib/access/schema";
import { endSession, startSession, startSessionAt } from "@/lib/access/session";

export async function signInAction(_previous: FormState, form: FormData): Promise<FormState> {
  const values = { email: formText(form, "email"), next: sameSitePath(formText(form, "next")) };
  try {
    await startSession(values.email, formText(form, "password"));
  } catch (error) {
    return refusedForm(error, values);
  }
  redirect(values.next);
}

export async function signInAtAction(form: FormData): Promise<void> {
  await startSessionAt(formText(form, "provider"), sameSitePath(formText(form, "next")));
}

export async function signOutAction(): Promise<void> {
  await endSession();
  redirect("/sign-in");
}
