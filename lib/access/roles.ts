import { z } from "zod";

export const role = z.enum(["viewer", "member", "reviewer", "release_manager", "admin"]);
export const roles = z.array(role).min(1, "Give at least one role");

export type Role = z.infer<typeof role>;

/** Which roles hold each permission, for the server and the buttons alike. An admin holds them all. */
const holders = {
  read: ["viewer", "member", "reviewer", "release_manager"],
  "tokens.own": ["viewer", "member", "reviewer", "release_manager"],
  "goals.write": ["member"],
  "agents.write": ["member"],
  "runs.write": ["member", "release_manager"],
  "questions.answer": ["member", "reviewer"],
  "proposals.decide": ["reviewer"],
  "proofs.attest": ["reviewer"],
  "commands.allow": [],
  "providers.manage": [],
  "projects.manage": [],
  "instance.manage": [],
} as const satisfies Record<string, readonly Role[]>;

export type Permission = keyof typeof holders;

export function rolesWith(permission: Permission): Role[] {
  return [...holders[permission], "admin"];
}

export function can(held: readonly Role[], permission: Permission): boolean {
  return rolesWith(permission).some((needed) => held.includes(needed));
}

export function roleNeeded(permission: Permission): string {
  const names = new Intl.ListFormat("en", { type: "disjunction" }).format(rolesWith(permission));
  return `This needs the ${names} role.`;
}
