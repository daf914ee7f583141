import { traverseContractProcedures } from "@orpc/server";
import { encode } from "next-auth/jwt";
import { expect, test } from "vitest";
import { sessionCookie } from "@/lib/access/session-cookie";
import { openSession } from "@/lib/access/session-records";
import { createToken } from "@/lib/access/tokens";
import { createActor, withDatabase } from "@/lib/testing/database";
import { handleRest, handleRpc } from "./handlers";
import { router } from "./router";

withDatabase();

const EVERYONE = "viewer member reviewer release_manager";

/**
 * Who besides an admin may call what, written from the roles' duties and not from the table of permissions.
 * A read that is not here is everyone's. A write that is not here fails the test, so a new one has to be decided.
 */
const EXPECTED = {
  [EVERYONE]: `
    POST /tokens, DELETE /tokens/{id}, POST /me/password, PUT /proposals/{id}/viewed,
    POST /devices, DELETE /devices/{id}, POST /devices/{id}/test,
    POST /goals/{id}/cancel, POST /agents/{id}/freeze, POST /agents/{id}/hand-over`,
  member: `
    PUT /agents/{id}, POST /jobs/{id}/retry,
    POST /goals, PATCH /goals/{id}, POST /goals/{id}/start, POST /goals/{id}/continue, POST /goals/{id}/signals,
    PATCH /units/{id}, POST /units/{id}/start, POST /units/{id}/pause, POST /units/{id}/resume, POST /units/{id}/retry,
    POST /units/{id}/fork, POST /units/{id}/replan, POST /units/{id}/review, POST /units/{id}/cancel`,
  reviewer: `
    POST /proposals/{id}/approve, POST /proposals/{id}/request-changes, POST /proposals/{id}/reject,
    POST /proposals/{id}/hold, POST /proposals/{id}/retry, POST /proposals/{id}/revert,
    POST /goals/{id}/approve, POST /goals/{id}/pick-winner, POST /runs/{id}/attestations,
    POST /conflicts/{id}/reconcile, POST /conflicts/{id}/restart, POST /conflicts/{id}/resolve,
    PATCH /regression-checks/{id}, POST /regression-checks/{id}/accept, POST /regression-checks/{id}/reject,
    POST /undo/changes/{id}/execute, POST /undo/changes/{id}/dismiss, POST /mcp-writes/{id}/settle`,
  release_manager: `
    POST /projects/{id}/promote, POST /proposals/{id}/drop,
    POST /agents/{id}/releases, POST /agents/{id}/rollback, POST /agents/{id}/unfreeze,
    POST /releases/{id}/simulate, POST /releases/{id}/candidate-runs, POST /releases/{id}/accept-run,
    POST /releases/{id}/canary, POST /releases/{id}/promote, POST /releases/{id}/dismiss-alert,
    POST /releases/{id}/backtests, POST /backtests/{id}/cancel`,
  "member reviewer": `
    POST /questions/{id}/answer, POST /proposals/{id}/assign, GET /undo/resources/{id}/content,
    POST /undo/changes, POST /undo/changes/{id}/preview, GET /undo/changes/{id}/comparison`,
  "member release_manager": `
    POST /runs, POST /runs/{id}/cancel, POST /runs/{id}/continue`,
  "reviewer release_manager": `
    POST /regression-checks/{id}/run, POST /releases/{id}/regression-checks/run, GET /audit, GET /audit/export`,
  "": `
    PATCH /people/{id}, DELETE /people/{id}, POST /people/{id}/reset-link,
    GET /invitations, GET /invitations/{id}, POST /invitations, DELETE /invitations/{id},
    PATCH /instance, POST /sample, DELETE /sample, POST /starter-agents, PATCH /agents/{id}/grant,
    POST /providers, PATCH /providers/{id}, DELETE /providers/{id}, GET /providers/{id}/models, POST /providers/{id}/test,
    POST /projects, PATCH /projects/{id}, DELETE /projects/{id}, GET /projects/{id}/suggestions, POST /projects/{id}/test-setup,
    GET /mcp-servers, GET /mcp-servers/{id}, POST /mcp-servers, PATCH /mcp-servers/{id}, DELETE /mcp-servers/{id},
    POST /mcp-servers/{id}/refresh, PATCH /mcp-tools/{id},
    POST /undo/resources, PATCH /undo/resources/{id}, DELETE /undo/resources/{id},
    GET /notifications, PATCH /notifications, POST /notifications/test-slack,
    GET /webhooks, GET /webhooks/{id}, POST /webhooks, PATCH /webhooks/{id}, DELETE /webhooks/{id},
    GET /webhooks/{id}/deliveries, POST /webhooks/{id}/ping, POST /deliveries/{id}/retry`,
};

const allowed = new Map(
  Object.entries(EXPECTED).flatMap(([roles, routes]) => routes.split(",").map((route) => [route.trim(), roles])),
);

const operations = [];
traverseContractProcedures({ router, path: [] }, ({ contract, path }) => {
  const { method, path: address } = contract["~orpc"].route;
  operations.push({ method, address, route: `${method} ${address}`, rpcPath: path.join("/") });
});

/** The input is one that no operation takes, so a call that is let through changes nothing. */
const NONSENSE = { no_such_field: true };

function overRest({ method, address }, headers) {
  const body = method === "GET" ? undefined : JSON.stringify(NONSENSE);
  return handleRest(
    new Request(`http://127.0.0.1/api/v1${address.replace(/\{.+?\}/g, "x")}`, { method, headers, body }),
  );
}

function overRpc({ rpcPath }, headers) {
  const body = JSON.stringify({ json: NONSENSE });
  return handleRpc(new Request(`http://127.0.0.1/api/rpc/${rpcPath}`, { method: "POST", headers, body }));
}

async function outcomeOf(response) {
  if (response.status === 403) {
    return /This needs the .+ role/.test(await response.text()) ? "refused" : "refused, with no role named";
  }
  await response.body?.cancel();
  return { 401: "asked to sign in", 500: "failed" }[response.status] ?? "let through";
}

async function credentialsOf(role) {
  if (role === "nobody") {
    return [{}, {}];
  }
  const person = await createActor(role);
  const { token } = await createToken(person, { name: "Test", roles: [role] });
  const { name, secret } = sessionCookie();
  const cookie = await encode({ token: { sub: await openSession(person.id, "password") }, salt: name, secret });
  return [{ authorization: `Bearer ${token}` }, { cookie: `${name}=${cookie}` }];
}

function expectedOf(role, route) {
  if (role === "nobody") {
    return "asked to sign in";
  }
  return role === "admin" || (allowed.get(route) ?? EVERYONE).split(" ").includes(role) ? "let through" : "refused";
}

test("every write has been decided, and every decision is about an operation that exists", () => {
  const routes = operations.map(({ route }) => route);
  expect(routes.filter((route) => !route.startsWith("GET ") && !allowed.has(route))).toEqual([]);
  expect([...allowed.keys()].filter((route) => !routes.includes(route))).toEqual([]);
});

test.each(["nobody", ...EVERYONE.split(" "), "admin"])(
  "%s gets what the role allows of every operation, by token over REST and by cookie over RPC",
  async (role) => {
    const [byToken, byCookie] = await credentialsOf(role);
    const surprises = [];
    for (const operation of operations) {
      // Loading the sample takes no input to spoil. An empty key stops it just after the check of roles.
      const spoiler = role === "admin" && operation.route === "POST /sample" ? { "idempotency-key": "" } : {};
      const rest = await outcomeOf(await overRest(operation, { ...byToken, ...spoiler }));
      const rpc = await outcomeOf(await overRpc(operation, { ...byCookie, ...spoiler }));
      const expected = expectedOf(role, operation.route);
      if (rest !== expected || rpc !== expected) {
        surprises.push({ route: operation.route, expected, rest, rpc });
      }
    }
    expect(surprises).toEqual([]);
  },
);
