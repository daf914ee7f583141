import { byId } from "@/lib/base/ids";
import { pageOf, pageQuery } from "@/lib/base/pages";
import { operation } from "./operation";
import { createdTokenView, meView, newToken, tokenView } from "./schema";
import { createToken, getToken, listTokens, revokeToken } from "./tokens";

export const me = operation("read", { method: "GET", path: "/me", summary: "Who you are, and the roles in force" })
  .output(meView)
  .handler(({ context }) => context.actor);

export const tokenOperations = {
  list: operation("tokens.own", {
    method: "GET",
    path: "/tokens",
    summary: "List your API tokens, or as an admin everyone's",
  })
    .input(pageQuery)
    .output(pageOf(tokenView))
    .handler(({ context, input }) => listTokens(context.actor, input)),

  get: operation("tokens.own", { method: "GET", path: "/tokens/{id}", summary: "Read an API token's record" })
    .input(byId)
    .output(tokenView)
    .handler(({ context, input }) => getToken(context.actor, input.id)),

  create: operation("tokens.own", {
    method: "POST",
    path: "/tokens",
    summary: "Create an API token",
    successStatus: 201,
  })
    .input(newToken)
    .output(createdTokenView)
    .handler(({ context, input }) => createToken(context.actor, input)),

  revoke: operation("tokens.own", { method: "DELETE", path: "/tokens/{id}", summary: "Revoke an API token" })
    .input(byId)
    .output(tokenView)
    .handler(({ context, input }) => revokeToken(context.actor, input.id)),
};
