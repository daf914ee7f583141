import { text } from "node:stream/consumers";
import { Webhook } from "standardwebhooks";
import { expect, it, onTestFinished } from "vitest";
import { newId } from "@/lib/base/ids";
import { transact } from "@/lib/platform/db/transact";
import { serveOnLoopback } from "@/lib/testing/loopback";
import {
  createAgent,
  quiet,
  reins,
  restartRuntime,
  settled,
  startGoal,
  until,
  withRuntime,
} from "@/lib/testing/runtime";

withRuntime();

const NEVER = new Promise(() => {});

/** A receiver on loopback that answers with each status in turn, and then with 204. */
async function receive(given = {}, ...statuses) {
  const requests = [];
  const { url, close } = await serveOnLoopback(async (request, response) => {
    requests.push({ headers: request.headers, body: await text(request) });
    response.writeHead((await statuses.shift()) ?? 204, { location: "/elsewhere" }).end();
  });
  const { id, secret } = await reins.webhooks.create({ id: newId("hook"), url, allow_private_host: true, ...given });
  onTestFinished(async () => {
    await reins.webhooks.remove({ id });
    await close();
  });
  const newest = async () => (await reins.webhooks.deliveries({ id })).items[0];
  return { id, secret, requests, newest };
}

it("sends the chosen events, signed so that the specification's own library verifies them", async () => {
  const { id, secret, requests } = await receive({ events: ["goal.status"] });
  const agent = await createAgent(() => ({ text: "Done." }));
  const goal = await settled(await startGoal({ agent_id: agent.id }));
  const messages = requests.map(({ body, headers }) => new Webhook(secret).verify(body, headers));
  expect(messages.map(({ type, data }) => `${type} ${data.status} ${data.goal_id}`).sort()).toEqual([
    `goal.status running ${goal.id}`,
    `goal.status succeeded ${goal.id}`,
  ]);
  expect(() => new Webhook(secret).verify(`${requests[0].body} `, requests[0].headers)).toThrow();
  expect(JSON.stringify(await reins.webhooks.get({ id }))).not.toContain(secret);
});

it("tries again with the same id, across a restart, and follows no redirect", async () => {
  const { id, requests, newest } = await receive({}, 307);
  await reins.webhooks.ping({ id });
  await until(async () => (await newest()).attempts > 0);
  await restartRuntime();
  await quiet();
  expect(await newest()).toMatchObject({ status: "delivered", attempts: 2, next_attempt_at: null });
  const ids = new Set(requests.map(({ headers }) => headers["webhook-id"]));
  expect([...ids]).toEqual([(await newest()).message_id]);
});

it("gives up after its last attempt, until a person sends it again", async () => {
  const { id, requests, newest } = await receive({}, NEVER, 500);
  const delivery = await reins.webhooks.ping({ id });
  await until(() => requests.length > 0);
  await transact((tx) => tx.delivery.update({ where: { id: delivery.id }, data: { attempts: 7 } }));
  await restartRuntime();
  await quiet();
  expect(await newest()).toMatchObject({ status: "failed", result: "It answered 500." });
  await reins.webhooks.redeliver({ id: delivery.id });
  await quiet();
  expect((await newest()).status).toBe("delivered");
});

it("is not held up by another receiver that hangs", async () => {
  const { url, close } = await serveOnLoopback(() => {});
  await reins.webhooks.create({ id: "silent", url, allow_private_host: true });
  onTestFinished(async () => {
    await reins.webhooks.remove({ id: "silent" });
    await close();
  });
  await Promise.all(Array.from({ length: 20 }, () => reins.webhooks.ping({ id: "silent" })));
  const { id, newest } = await receive();
  await reins.webhooks.ping({ id });
  await until(async () => (await newest()).status === "delivered");
  const { items } = await reins.webhooks.deliveries({ id: "silent" });
  expect(items.filter(({ attempts }) => attempts > 0)).toEqual([]);
});

it("reaches no private address unless it was allowed to", async () => {
  const { id, requests, newest } = await receive({ allow_private_host: false });
  await reins.webhooks.ping({ id });
  expect(await until(async () => (await newest()).result)).toContain("allow_private_host");
  expect(requests).toEqual([]);
});

it("sends nothing once its secret no longer decrypts, and says so on the delivery", async () => {
  const { id, requests, newest } = await receive();
  await transact((tx) => tx.webhook.update({ where: { id }, data: { secret: Buffer.alloc(64).toString("base64") } }));
  await reins.webhooks.ping({ id });
  expect(await until(async () => (await newest()).result)).toContain("master.key");
  expect(requests).toEqual([]);
});
