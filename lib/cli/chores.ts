import { resetPasswordOnServer } from "@/lib/access/reset-password";
import { backUp } from "@/lib/platform/backup/back-up";
import { moveToPostgres } from "@/lib/platform/backup/move";
import { restore } from "@/lib/platform/backup/restore";

/** What `reins` does on the server's own machine, with no server. Each takes one argument, and says how it went. */
export const chores = {
  backup: backUp,
  restore,
  move: moveToPostgres,
  "reset-password": resetPasswordOnServer,
} satisfies Record<string, (argument: string) => Promise<string>>;

export type Chore = keyof typeof chores;
