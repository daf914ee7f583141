import path from "node:path";
import { expect, test } from "@playwright/test";
import Database from "better-sqlite3";
import { limits } from "@/lib/base/limits";
import { startServer, type TestServer } from "@/lib/testing/server";

let server: TestServer;

test.beforeEach(async () => {
  server = await startServer();
});

test.afterEach(() => server.stop());

function send(route, init) {
  return fetch(`${server.url}/api/v1${route}`, { ...init, headers: { authorization: `Bearer ${server.token}` } });
}

async function expectNoStart(options, words) {
  const { message } = await startServer(options).catch((error) => error);
  expect(message).toContain("exit code 1");
  expect(message.trim().split("\n").at(-1)).toMatch(new RegExp(`^Reins cannot start\\. .*${words}`));
  expect(message).not.toMatch(/^\s+at /m);
}

test("a start that cannot work ends with one line that says why", async () => {
  const { dataDir, url } = server;
  await expectNoStart({ env: { REINS_BOOTSTRAP_TOKEN: "short" } }, "REINS_BOOTSTRAP_TOKEN: Use 32");
  await expectNoStart({ env: { PORT: new URL(url).port } }, "is in use");
  await expectNoStart({ dataDir }, "Another Reins server");
  await server.stop();
  new Database(path.join(dataDir, "reins.db")).exec("PRAGMA user_version = 9999").close();
  await expectNoStart({ dataDir }, "newer version");
});

test("an event stream opens at once, and does not hold up SIGTERM", async () => {
  const { paths } = await server.api.get("/openapi.json");
  const [route] = Object.entries(paths).find(
    ([name, item]) => !name.includes("{") && item.get?.responses[200].content["text/event-stream"],
  );
  const response = await send(route);
  expect(response.headers.get("content-encoding")).toBeNull();
  expect((await response.body.getReader().read()).done).toBe(false);
  expect(await server.stop()).toBe(0);
  expect(server.output()).not.toContain("next.config");
  expect(server.output()).toMatch(/Reins has stopped\.\n$/);
  expect(server.output()).not.toContain('"level":50');
});

test("after kill -9 the port and the data folder are free, and nothing acknowledged is lost", async () => {
  const { id } = await server.api.post("/tokens", { name: "Kept", roles: ["viewer"] });
  await server.kill();
  server = await startServer({ dataDir: server.dataDir, env: { PORT: new URL(server.url).port } });
  expect((await server.api.get(`/tokens/${id}`)).name).toBe("Kept");
});

test("a chunked body over the limit and a broken path are refused in the API's own form", async () => {
  const body = new Blob([new Uint8Array(3 * limits.requestBytes)]).stream();
  const tooLarge = await send("/tokens", { method: "POST", body, duplex: "half" });
  expect([tooLarge.status, (await tooLarge.json()).code]).toEqual([413, "too_large"]);
  await expect(server.api.get("/tokens/100%")).rejects.toMatchObject({ status: 400, code: "invalid_input" });
});
