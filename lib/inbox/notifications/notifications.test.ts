import * as fc from "fast-check";
import { beforeEach, describe, expect, it, onTestFinished } from "vitest";
import { limits } from "@/lib/base/limits";
import { HOUR_MS } from "@/lib/base/time-units";
import { db } from "@/lib/platform/db/connection";
import { writeSetting } from "@/lib/platform/db/stored";
import { transact } from "@/lib/platform/db/transact";
import { createActor } from "@/lib/testing/database";
import { startPushService, vapidClaims } from "@/lib/testing/push-service";
import {
  addProject,
  call,
  createAgent,
  finishedRun,
  gated,
  named,
  propose,
  quiet,
  reins,
  reinsAs,
  restartRuntime,
  until,
  verdict,
  withRuntime,
} from "@/lib/testing/runtime";
import { checkReach } from "../phone/check-reach";
import { choose, keyOf } from "./choose";
import { callsForLook } from "./notifier";
import { sweep } from "./sweep";

withRuntime();

beforeEach(() => reins.notifications.update({ allow_private_host: true }));

async function receiver() {
  const service = await startPushService();
  onTestFinished(async () => {
    await transact((tx) => tx.recipient.deleteMany());
    await service.close();
  });
  return service;
}

async function phoneOf(...roles) {
  const person = await createActor(...roles);
  const service = await receiver();
  const { id } = await reinsAs(person).devices.create({ name: "A phone", ...service.subscription });
  return { ...service, id, person, as: reinsAs(person) };
}

async function ask(question) {
  const agent = await createAgent(() => call("ask_human", { question }));
  return finishedRun({ agent_id: agent.id, input: "Go." });
}

/** Sends all that is due by then. */
async function sentBy(time = Date.now()) {
  await sweep(time);
  await quiet();
}

const quietFor = (ms) => transact((tx) => tx.recipient.updateMany({ data: { quietUntil: new Date(Date.now() + ms) } }));

describe("push", () => {
  it("is encrypted for the device, signed with the instance's key, and names the exact decision", async () => {
    const [reviewer, member] = [await phoneOf("reviewer"), await phoneOf("member")];
    const { id } = await propose(await addProject(), { "a.txt": "A" }, { title: "Add a file" });
    const request = await until(() => reviewer.requests[0]);
    expect(reviewer.messages()).toMatchObject([
      { title: "Proposal: Add a file", url: `/reviews/${id}`, urgent: false },
    ]);
    expect(request.headers).toMatchObject({ "content-encoding": "aes128gcm", ttl: "86400", urgency: "normal" });

    await restartRuntime();
    const { public_key } = await reins.notifications.pushKey();
    const { aud, exp } = vapidClaims(request, public_key);
    expect(aud).toBe(new URL(reviewer.subscription.endpoint).origin);
    expect(exp * 1000 - Date.now()).toSatisfy((ms) => ms > 0 && ms <= 24 * 3_600_000);
    const stored = JSON.stringify([await db().setting.findMany(), await db().recipient.findMany()]);
    expect(stored).not.toMatch(new RegExp(`${public_key}|${reviewer.subscription.keys.auth}|/push/`));

    await sentBy(Date.now() + HOUR_MS);
    expect([reviewer.requests.length, member.requests.length]).toEqual([1, 0]);
  });

  it("gets new keys once the old ones no longer decrypt", async () => {
    const lost = await reins.notifications.pushKey();
    await transact((tx) => writeSetting(tx, "vapid", Buffer.alloc(64).toString("base64")));
    const { public_key } = await reins.notifications.pushKey();
    expect(public_key).not.toBe(lost.public_key);
    const phone = await phoneOf("viewer");
    await phone.as.devices.test({ id: phone.id });
    expect(vapidClaims(phone.requests[0], public_key).aud).toBe(new URL(phone.subscription.endpoint).origin);
  });

  it("folds a burst into one message, which a countdown does not wait for and a restart does not lose", async () => {
    const phone = await phoneOf("reviewer");
    await ask("First?");
    await until(() => phone.requests.length === 1);
    const { quietUntil, createdAt } = await db().recipient.findUnique({ where: { id: phone.id } });
    expect(quietUntil - createdAt).toBeGreaterThan(limits.notificationGapMs / 2);
    await quietFor(HOUR_MS);
    await Promise.all(["Second?", "Third?", "Fourth?"].map(ask));
    const critic = await createAgent(() => verdict("approve"));
    const settings = { workspace_review_policy: "hybrid", reviewer_agent_id: critic.id };
    const counting = await propose(await addProject(), { "a.txt": "A" }, { settings });
    await until(() => phone.requests.length === 2);
    expect(phone.requests[1].headers.urgency).toBe("high");

    await quietFor(300);
    await restartRuntime();
    await until(() => phone.requests.length === 3);
    expect(phone.messages()).toMatchObject([
      { body: "First?" },
      { title: expect.stringMatching(/^Lands in \dm/), url: `/reviews/${counting.id}`, urgent: true },
      { title: "3 decisions are waiting", url: "/" },
    ]);
    await reins.proposals.reject(named(counting));
  });

  it("is sent once, however many processes look at the same moment", async () => {
    const phone = await phoneOf("member");
    await quietFor(HOUR_MS);
    await ask("Once?");
    await Promise.all([1, 2, 3].map(() => sweep(Date.now() + HOUR_MS)));
    await quiet();
    expect(phone.messages()).toMatchObject([{ body: "Once?" }]);
  });

  it("is tried again after an outage, but not for a person who has meanwhile lost the role or left", async () => {
    const phones = [await phoneOf("member"), await phoneOf("member"), await phoneOf("member")];
    const [kept, demoted, removed] = phones;
    const outage = gated(() => 503);
    for (const { statuses } of phones) {
      statuses.push(outage.script());
    }
    await quietFor(HOUR_MS);
    await ask("Still there?");
    await sweep(Date.now() + HOUR_MS);
    await until(() => phones.every(({ requests }) => requests.length > 0));
    await transact(async (tx) => {
      await tx.user.update({ where: { id: demoted.person.id }, data: { roles: '["viewer"]' } });
      await tx.user.update({ where: { id: removed.person.id }, data: { removedAt: new Date() } });
    });
    outage.open();
    await sentBy();
    expect(phones.map(({ requests }) => requests.length)).toEqual([2, 1, 1]);
    expect(new Set(kept.messages().map(({ tag }) => tag)).size).toBe(1);
    expect(await kept.as.devices.get({ id: kept.id })).toMatchObject({ error: null });
  });

  it("fits in 4 KB whatever an agent writes", async () => {
    const phone = await phoneOf("member");
    await ask("𝒳\u0000".repeat(5000));
    expect((await until(() => phone.requests[0])).body.length).toBeLessThanOrEqual(4096);
  });
});

describe("a device", () => {
  it("is dropped once its subscription is gone", async () => {
    const { id, as, statuses } = await phoneOf("viewer");
    expect(await as.devices.test({ id })).toEqual({ error: null });
    statuses.push(410);
    expect((await as.devices.test({ id })).error).toContain("ended this subscription");
    expect((await as.devices.list({})).items).toEqual([]);
  });

  it("is its owner's alone, until another person turns notifications on in the same browser", async () => {
    const { id, as, subscription } = await phoneOf("viewer");
    await expect(reins.devices.test({ id })).rejects.toThrow("There is no device");
    await expect(reins.devices.remove({ id })).rejects.toThrow("There is no device");
    await reins.devices.create({ name: "The same phone", ...subscription });
    expect((await as.devices.list({})).items).toEqual([]);
  });

  it("is reached at a private address only while an admin allows it", async () => {
    const { id, as, subscription, requests } = await phoneOf("viewer");
    await reins.notifications.update({ allow_private_host: false });
    expect((await as.devices.test({ id })).error).toContain("is a private address");
    await expect(as.devices.create({ name: "Another", ...subscription })).rejects.toThrow("Give an https URL");
    expect(requests).toEqual([]);
  });

  it("is refused with a key that is no key, or past the limit", async () => {
    const { as, subscription } = await phoneOf("viewer");
    const add = (path, keys = subscription.keys) =>
      as.devices.create({ name: "Another", endpoint: subscription.endpoint + path, keys });
    await expect(add("x", { ...subscription.keys, p256dh: "B".repeat(87) })).rejects.toThrow("no P-256 public key");
    await Promise.all(Array.from({ length: limits.devicesPerPerson - 1 }, (_, index) => add(index)));
    await expect(add("x")).rejects.toThrow(`limit of ${limits.devicesPerPerson} devices`);
  });
});

it("Slack gets a link to the decision, and people's and models' words only as plain text", async () => {
  const { subscription, requests } = await receiver();
  const view = await reins.notifications.update({ slack_url: subscription.endpoint });
  expect(view.slack).toEqual({ host: new URL(subscription.endpoint).host, error: null });
  const run = await ask("<!channel> @here *now* <https://example.com|Open> & :tada:");
  const { text, blocks } = JSON.parse((await until(() => requests[0])).body);
  expect(text).toBe("A decision is waiting");
  expect(blocks).toMatchObject([
    { text: { type: "plain_text", emoji: false } },
    { elements: [{ text: expect.stringMatching(`^<http[^|]+/runs/${run.id}\\|Open in Reins>$`) }] },
  ]);
  expect(blocks[0].text.text).toContain("&lt;!channel&gt; @here *now* &lt;https://example.com|Open&gt; &amp; :tada:");
  await reins.notifications.update({ slack_url: null });
  await expect(reins.notifications.testSlack()).rejects.toThrow("not set up");
});

it("with no recipient, only a changed record makes the keeper look", () => {
  const looks = (anyone) =>
    [["unit.status"], ["run.step"], ["record.changed"], []].map((types) =>
      callsForLook({ kind: "appended", stream: "", types }, anyone),
    );
  expect(looks(false)).toEqual([false, false, true, true]);
  expect(looks(true)).toEqual([true, false, true, true]);
});

it("an item is told once for each stay in the inbox, and a countdown at the first look", async () => {
  const item = fc.nat(8).map((id) => ({ id: `${id}`, kind: id < 3 ? "countdown" : "review", apply_at: null }));
  const look = fc.record({ open: fc.uniqueArray(item, { selector: keyOf }), isQuiet: fc.boolean() });
  await fc.assert(
    fc.property(fc.array(look), (looks) => {
      let told = [];
      let times = new Map();
      for (const { open, isQuiet } of looks) {
        const choice = choose(open, told, isQuiet);
        const sent = [...choice.countdowns, ...choice.others];
        times = new Map(open.map(keyOf).map((key) => [key, (times.get(key) ?? 0) + Number(sent.includes(key))]));
        for (const one of open) {
          expect(isQuiet && one.kind !== "countdown" ? [0, 1] : [1]).toContain(times.get(keyOf(one)));
        }
        told = choice.told;
      }
    }),
  );
});

it("an address that is missing, plain or without working TLS is not reachable", async () => {
  const { origin } = new URL((await receiver()).subscription.endpoint);
  const found = await Promise.all([undefined, origin, origin.replace("http", "https")].map(checkReach));
  expect(found.map(({ status }) => status)).toEqual(["unset", "not_https", "unreachable"]);
});
