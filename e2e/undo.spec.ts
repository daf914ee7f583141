import { expect } from "@playwright/test";
import { type Apache, startApache } from "@/lib/testing/apache";
import { type RecordServer, startRecordServer } from "@/lib/testing/record-server";
import { startServer } from "@/lib/testing/server";
import { call, test } from "./goal-fixture";
import { button, expectAccessible, field, fill, leaveBy, press } from "./steps";

const OPEN = '{"state":"open"}';
const DONE = '{"state":"done"}';

let apache: Apache;
let records: RecordServer;

test.beforeAll(async () => {
  apache = await startApache();
  records = await startRecordServer();
});

test.afterAll(async () => {
  await apache.stop();
  await records.close();
});

async function addRecord(api, id, json = OPEN) {
  const record = records.add(json);
  const fields = ["state", "count", "note"];
  await api.post("/undo/resources", { id, kind: "json_record", url: record.url, fields, allow_private_host: true });
  return record;
}

async function act(api, id, action) {
  const { token } = await api.post(`/undo/changes/${id}/preview`, { action });
  return api.post(`/undo/changes/${id}/execute`, { token });
}

const header = (page) => page.locator("header", { has: page.getByRole("heading", { level: 1 }) });

test("an agent's change is reviewed, applied to Apache and undone, and a person's is reconciled", async ({
  page,
  world,
}) => {
  await page.clock.install();
  apache.put("hours.txt", "Support desk\nOpen 9 to 5\n");
  const ticket = await addRecord(world.api, "ticket", '{"state":"open","count":9007199254740993}');

  await test.step("an admin registers the document", async () => {
    await page.goto(`${world.url}/undo?tab=resources`);
    await expect(page.getByText("Only the resources configured here are covered")).toBeVisible();
    await press(page, "Register a resource");
    await field(page, "Kind").selectOption("webdav_text");
    await fill(page, { "Resource id": "hours", Address: `${apache.url}/hours.txt` });
    await fill(page, { Username: apache.username, "Token or password": apache.password });
    await press(page, "Register");
    await expect(page.getByRole("dialog").getByRole("alert")).toContainText("is a private address");
    await field(page, "Allow a private address").check();
    await press(page, "Register");
    await expect(page.getByRole("list", { name: "Resources" })).toContainText("hours.txt");
  });

  await test.step("an agent prepares a change, which waits in the inbox", async () => {
    const steps = [
      { resource_id: "hours", text: "Support desk\nOpen 8 to 6\n" },
      { resource_id: "ticket", fields: { state: "done", note: null } },
    ];
    const title = "Extend the opening hours";
    await world.agent("clerk", ({ turn }) =>
      turn === 0 ? call("prepare_change", { title, steps }) : { text: "Done." },
    );
    const { yaml } = await world.api.get("/agents/clerk");
    await world.api.put("/agents/clerk", { yaml: `${yaml}\ntools: [prepare_change]` });
    await world.api.post("/runs", { agent_id: "clerk", input: "Extend them." });
    await page.goto(world.url);
    await leaveBy(page.getByRole("link", { name: title }).first());
    await expect(page.getByRole("article", { name: "Step 1" }).getByText("Open 8 to 6")).toBeVisible();
    await expect(page.getByRole("article", { name: "Step 2" })).toContainText("BeforeAbsentAfternull");
    await expectAccessible(page);
  });

  await test.step("the second half of a double tap on the preview applies nothing", async () => {
    const apply = button(page, "Apply to 2 resources");
    await page.clock.pauseAt(Date.now() + 60_000);
    await press(page, "Preview apply");
    await expect(async () => {
      await page.clock.runFor(1);
      expect(await apply.count()).toBe(1);
    }).toPass({ intervals: [100] });
    await page.clock.runFor(700);
    await expect(apply).toBeDisabled();
    await apply.click({ force: true });
    await page.clock.resume();
    await expect(apply).toBeEnabled();
    expect(apache.read("hours.txt")).toContain("9 to 5");
  });

  await test.step("a person applies it, and finds its receipts from the run's proof", async () => {
    await expect(page.getByRole("heading", { name: "What applying will write" })).toBeVisible();
    await press(page, "Apply to 2 resources");
    await expect(header(page)).toContainText("Applied");
    expect(apache.read("hours.txt")).toContain("8 to 6");
    await leaveBy(page.getByRole("link", { name: "See the run" }));
    await leaveBy(page.getByRole("list", { name: "Outside changes" }).getByRole("link"));
    await expect(page.getByRole("list", { name: "Receipts" }).getByText("Written", { exact: true })).toHaveCount(2);
  });

  await test.step("an edit to the same field stops the undo, and one to another survives it", async () => {
    ticket.edit('{"state":"held"}');
    await press(page, "Preview undo");
    await expect(page.getByRole("article", { name: "Step 2" })).toContainText('Now"held"');
    ticket.edit('{"state":"done","owner":"ops"}');
    await press(page, "Preview undo");
    await press(page, "Undo in 2 resources");
    await expect(header(page)).toContainText("Undone");
    expect(apache.read("hours.txt")).toBe("Support desk\nOpen 9 to 5\n");
    expect(ticket.json()).toBe('{"state":"open","count":9007199254740993,"owner":"ops"}');
  });

  await test.step("a change from the form loses its answer, and is reconciled", async () => {
    await page.goto(`${world.url}/undo/new`);
    await field(page, "Add a step").selectOption("ticket");
    await expect(field(page, "count")).toHaveValue("9007199254740993");
    await fill(page, { Title: "Count on", count: "9007199254740995" });
    await expectAccessible(page);
    await press(page, "Prepare");
    ticket.faults.afterWrite = "drop";
    await press(page, "Preview apply");
    await press(page, "Apply to ticket");
    await expect(header(page)).toContainText("Needs review");
    await press(page, "Reconcile");
    await expect(page.getByRole("article")).toContainText("Matches after");
    await press(page, "Record the state of ticket");
    await expect(header(page)).toContainText("Applied");
    expect([ticket.patches.length, ticket.json()]).toEqual([3, expect.stringContaining("9007199254740995")]);
  });
});

test("kill -9 at each point of a write brings no second write and no false success", async () => {
  let server = await startServer();
  const points = [
    { id: "before-write", faults: { beforeWrite: "hang" }, json: OPEN, status: "draft" },
    { id: "before-reply", faults: { afterWrite: "hang" }, json: DONE, status: "applied" },
    { id: "before-receipt", faults: { readBack: "hang" }, json: DONE, status: "applied" },
  ];
  const cases = [];
  for (const { id, faults, ...expected } of points) {
    const record = Object.assign(await addRecord(server.api, id), { faults });
    const steps = [{ resource_id: id, fields: { state: "done" } }];
    const change = await server.api.post("/undo/changes", { title: id, steps });
    const { token } = await server.api.post(`/undo/changes/${change.id}/preview`, { action: "apply" });
    cases.push({ id: change.id, record, token, ...expected });
  }
  const answers = Promise.allSettled(
    cases.map(({ id, token }) => server.api.post(`/undo/changes/${id}/execute`, { token })),
  );
  await expect.poll(() => cases.map(({ record }) => record.hanging)).toEqual([1, 1, 1]);
  await server.kill();
  await answers;

  server = await startServer({ dataDir: server.dataDir });
  for (const { id, record, token, json, status } of cases) {
    record.faults = {};
    expect(await server.api.post(`/undo/changes/${id}/execute`, { token })).toMatchObject({
      status: "needs_review",
      receipts: [{ outcome: "uncertain" }],
    });
    expect((await act(server.api, id, "reconcile")).status).toBe(status);
    expect([record.json(), record.patches.length]).toEqual([json, 1]);
  }

  await test.step("a large number in a request reaches the source exactly", async () => {
    const { id } = await fetch(`${server.url}/api/v1/undo/changes`, {
      method: "POST",
      headers: { authorization: `Bearer ${server.token}` },
      body: '{"title":"Count","steps":[{"resource_id":"before-reply","fields":{"count":9007199254740993}}]}',
    }).then((response) => response.json());
    await act(server.api, id, "apply");
    await expect.poll(cases[1].record.json).toContain("9007199254740993");
  });
  await server.stop();
});
