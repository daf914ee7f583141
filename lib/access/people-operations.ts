import { z } from "zod";
import { closedObject } from "@/lib/base/closed-object";
import { byId } from "@/lib/base/ids";
import { pageOf, pageQuery } from "@/lib/base/pages";
import { changePassword } from "./change-password";
import { getInvitation, invite, listInvitations, revokeInvitation } from "./invitations";
import { operation } from "./operation";
import { changeRoles, getPerson, listPeople, removePerson } from "./people";
import { resetLinkFor } from "./reset-password";
import { roles } from "./roles";
import { createdInvitationView, invitationView, newInvitation, passwordChange, personView, resetLink } from "./schema";

export const peopleOperations = {
  list: operation("read", { method: "GET", path: "/people", summary: "List people and their roles" })
    .input(
      pageQuery.extend({
        removed: z.union([z.boolean(), z.stringbool()]).default(false).describe("List those who were removed instead"),
      }),
    )
    .output(pageOf(personView))
    .handler(({ context, input }) => listPeople(context.actor, input)),

  get: operation("read", { method: "GET", path: "/people/{id}", summary: "Read a person's name and roles" })
    .input(byId)
    .output(personView)
    .handler(({ context, input }) => getPerson(context.actor, input.id)),

  update: operation("people.manage", { method: "PATCH", path: "/people/{id}", summary: "Change a person's roles" })
    .input(closedObject({ id: z.string(), roles }))
    .output(personView)
    .handler(({ context, input }) => changeRoles(context.actor, input.id, input.roles)),

  remove: operation("people.manage", {
    method: "DELETE",
    path: "/people/{id}",
    summary: "Remove a person, with their sessions and tokens",
  })
    .input(byId)
    .output(personView)
    .handler(({ context, input }) => removePerson(context.actor, input.id)),

  resetLink: operation("people.manage", {
    method: "POST",
    path: "/people/{id}/reset-link",
    summary: "Make a link with which a person sets a new password",
    successStatus: 201,
  })
    .input(byId)
    .output(resetLink)
    .handler(({ context, input }) => resetLinkFor(context.actor, input.id)),

  changePassword: operation("account.own", {
    method: "POST",
    path: "/me/password",
    summary: "Change your password, and sign out your other browsers",
  })
    .input(passwordChange)
    .output(personView)
    .handler(async ({ context: { actor }, input }) => {
      await changePassword(actor, input);
      return getPerson(actor, actor.id);
    }),
};

export const invitationOperations = {
  list: operation("people.manage", {
    method: "GET",
    path: "/invitations",
    summary: "List the invitations that nobody has accepted",
  })
    .input(pageQuery)
    .output(pageOf(invitationView))
    .handler(({ input }) => listInvitations(input)),

  get: operation("people.manage", { method: "GET", path: "/invitations/{id}", summary: "Read an invitation" })
    .input(byId)
    .output(invitationView)
    .handler(({ input }) => getInvitation(input.id)),

  create: operation("people.manage", {
    method: "POST",
    path: "/invitations",
    summary: "Invite a person, and get the link to send them",
    successStatus: 201,
  })
    .input(newInvitation)
    .output(createdInvitationView)
    .handler(({ context, input }) => invite(context.actor, input)),

  revoke: operation("people.manage", { method: "DELETE", path: "/invitations/{id}", summary: "Revoke an invitation" })
    .input(byId)
    .output(invitationView)
    .handler(({ context, input }) => revokeInvitation(context.actor, input.id)),
};
