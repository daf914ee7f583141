import { z } from "zod";

export const role = z.enum(["viewer", "member", "reviewer", "release_manager", "admin"]);
export const roles = z.array(role).min(1, "Give at least one role");

export type Role = z.infer<typeof role>;

/** Which roles hold each permission, for the server and the buttons alike. An admin holds them all. */
const holders = {
  read: ["viewer", "member", "reviewer", "release_manager"],
  "tokens.own": ["viewer", "member", "reviewer", "release_manager"],
  "account.own": ["viewer", "member", "reviewer", "release_manager"],
  "goals.write": ["member"],
  "goals.cancel_own": ["member", "reviewer", "release_manager"],
  "agents.freeze_own": ["member", "release_manager"],
  "agents.hand_over_own": ["member", "release_manager"],
  "reviews.assign": ["member", "reviewer"],
  "agents.write": ["member"],
  "runs.write": ["member", "release_manager"],
  "questions.answer": ["member", "reviewer"],
  "proposals.decide": ["reviewer"],
  "branches.promote": ["release_manager"],
  "proofs.attest": ["reviewer"],
  "releases.manage": ["release_manager"],
  "regressions.decide": ["reviewer"],
  "regressions.run": ["reviewer", "release_manager"],
  "changes.prepare": ["member", "reviewer"],
  "changes.decide": ["reviewer"],
  "audit.read": ["reviewer", "release_manager"],
  "people.manage": [],
  "commands.allow": [],
  "tools.manage": [],
  "providers.manage": [],
  "projects.manage": [],
  "instance.manage": [],
} as const satisfies Record<string, readonly Role[]>;

export type Permission = keyof typeof holders;

/** An owner needs no role for these. The table then says only which narrowed tokens still act as the owner. */
export const ownersRights: Permission[] = ["goals.cancel_own", "agents.freeze_own", "agents.hand_over_own"];

export function rolesWith(permission: Permission): Role[] {
  return [...holders[permission], "admin"];
}

export function can(held: readonly Role[], permission: Permission): boolean {
  return rolesWith(permission).some((needed) => held.includes(needed));
}

/** As a sentence has it. */
export function roleName(one: Role): string {
  return one.replaceAll("_", " ");
}

export function roleNeeded(permission: Permission): string {
  const names = new Intl.ListFormat("en", { type: "disjunction" }).format(rolesWith(permission).map(roleName));
  return `This needs the ${names} role.`;
}

/** Whether `held` allows all that `wanted` does. An admin covers every role, and every role covers a viewer. */
export function covers(held: readonly Role[], wanted: Role): boolean {
  return held.some((one) => one === wanted || one === "admin" || wanted === "viewer");
}

/** Each role once, from the least to the greatest. */
export function inOrder(given: readonly Role[]): Role[] {
  return role.options.filter((one) => given.includes(one));
}

export function sharedRoles(first: readonly Role[], second: readonly Role[]): Role[] {
  return inOrder([...first, ...second]).filter((one) => covers(first, one) && covers(second, one));
}
