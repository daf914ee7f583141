import { z } from "zod";
import type { Resolution } from "@/lib/proposals/conflicts/schema";

/** What a person has made of one file. Their text outlasts a look at another choice. */
const settlement = z.object({
  path: z.string(),
  choice: z.enum(["edit", "branch", "proposal", "delete"]),
  content: z.string().optional(),
  hasMarkers: z.boolean(),
});

export type Settlement = z.infer<typeof settlement>;

export type Choice = Settlement["choice"];

export const settlements = z.array(settlement);

export function isSettled({ choice, hasMarkers }: Settlement): boolean {
  return choice !== "edit" || !hasMarkers;
}

export function toResolution({ path, choice, content = "" }: Settlement): Resolution {
  if (choice === "branch" || choice === "proposal") {
    return { path, take: choice };
  }
  return { path, content: choice === "edit" ? content : null };
}
