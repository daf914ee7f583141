import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { newId } from "@/lib/base/ids";
import { limits } from "@/lib/base/limits";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { type Apache, startApache } from "@/lib/testing/apache";
import { createActor } from "@/lib/testing/database";
import { type RecordServer, startRecordServer } from "@/lib/testing/record-server";
import {
  call,
  createAgent,
  finishedRun,
  inOrder,
  quiet,
  reins,
  reinsAs,
  restartRuntime,
  until,
  withRuntime,
} from "@/lib/testing/runtime";

withRuntime();

let records: RecordServer;

beforeAll(async () => {
  records = await startRecordServer();
});
afterAll(() => records.close());

const OPEN = '{"state":"open","owner":"ops"}';
const DONE = '{"state":"done","owner":"ops"}';

async function register(url, given = {}) {
  const resource = { kind: "json_record", fields: ["state", "owner", "count", "note"], allow_private_host: true };
  return (await reins.resources.create({ id: newId("resource"), url, ...resource, ...given })).id;
}

async function addRecord(json = OPEN, given = {}) {
  const record = records.add(json);
  return Object.assign(record, { id: await register(record.url, given) });
}

async function prepare(...steps) {
  return (await reins.changes.create({ title: "Close the ticket", steps })).id;
}

const closing = ({ id }) => ({ resource_id: id, fields: { state: "done" } });

const tokenFor = async (id, action) => (await reins.changes.preview({ id, action })).token;

const atRest = (id) => until(() => reins.changes.get({ id }).then((change) => change.status !== "running" && change));

async function act(id, action) {
  await reins.changes.execute({ id, token: await tokenFor(id, action) });
  return atRest(id);
}

const outcomes = ({ receipts }) => receipts.map(({ position, action, outcome }) => `${position} ${action} ${outcome}`);

const inboxOf = async (id) => (await reins.inbox.list({ limit: 200 })).items.filter((item) => item.id === id);

describe("against Apache with mod_dav", () => {
  let apache: Apache;

  beforeAll(async () => {
    apache = await startApache();
  });
  afterAll(() => apache.stop());

  function addDocument(name, content, given = {}) {
    const { url, username, password } = apache;
    apache.put(name, content);
    return register(`${url}/${name}`, { kind: "webdav_text", fields: undefined, username, token: password, ...given });
  }

  test("a document is applied and then undone byte for byte, while its ETag is still weak", async () => {
    const original = `\ufeffCafé\r\n${"A line that compresses well.\r\n".repeat(200)}`;
    const id = await prepare({ resource_id: await addDocument("notes.txt", original), text: "New ✓\n" });
    expect(apache.read("notes.txt")).toBe(original);

    expect(await act(id, "apply")).toMatchObject({ status: "applied", receipts: [{ http_status: 204 }] });
    expect(apache.read("notes.txt")).toBe("New ✓\n");

    expect(outcomes(await act(id, "undo"))).toEqual(["1 apply written", "1 undo written"]);
    expect(apache.read("notes.txt")).toBe(original);
  });

  test("a later edit of the document stops the undo, and is shown", async () => {
    const id = await prepare({ resource_id: await addDocument("shared.txt", "One"), text: "" });
    await act(id, "apply");
    apache.put("shared.txt", "Three");
    await expect(tokenFor(id, "undo")).rejects.toThrow("the document's text differs");
    expect((await reins.changes.compare({ id })).steps).toMatchObject([
      { matches: "neither", edits: [{ before: "One", after: "", now: "Three" }] },
    ]);
    expect(apache.read("shared.txt")).toBe("Three");
  });

  test("a wrong password, and a file that is not UTF-8, are refused", async () => {
    await expect(addDocument("locked.txt", "One", { token: "wrong" })).rejects.toThrow("401. Check its credential");
    await expect(addDocument("binary.txt", Uint8Array.of(0xff, 0xfe))).rejects.toThrow("utf-8");
  });
});

describe("registering", () => {
  test.each([
    [{ etag: null }, {}, "no ETag"],
    [{ etag: 'W/"1"' }, {}, "a weak ETag"],
    [{ etag: "1" }, {}, "an unquoted ETag"],
    [{ faults: { read: 302 } }, {}, "follows no redirect"],
    [{}, { allow_private_host: undefined }, "allow_private_host"],
    [{}, { fields: [] }, "fields: Name the top-level fields"],
    [{}, { username: "editor" }, "token: A username needs its password"],
    [{}, { token: "copied-with-an-ellipsis…" }, "token: A bearer token must be ASCII"],
  ])("a source with %j and settings %j is refused with the reason", async (source, given, reason) => {
    const { url } = Object.assign(records.add(OPEN), source);
    await expect(register(url, given)).rejects.toMatchObject({
      code: "invalid_input",
      message: expect.stringContaining(reason),
    });
    expect(await db().resource.count({ where: { url } })).toBe(0);
  });

  test("the credential goes to the source, and is neither shown nor stored in the clear", async () => {
    const token = "a-credential-for-records";
    const record = await addRecord(OPEN, { token });
    await reins.resources.update({ id: record.id, fields: ["state"] });
    expect(record.authorization).toBe(`Bearer ${token}`);
    expect(JSON.stringify([await reins.resources.list({}), await db().resource.findMany()])).not.toContain(token);
  });

  test("a field or a resource that an admin has withdrawn is written no more", async () => {
    const record = await addRecord();
    const id = await prepare(closing(record));
    const token = await tokenFor(id, "apply");
    await reins.resources.update({ id: record.id, fields: ["owner"] });
    await expect(reins.changes.execute({ id, token })).rejects.toThrow("no longer covers");
    await reins.resources.remove({ id: record.id });
    await register(records.add(OPEN).url, { id: record.id });
    await expect(reins.changes.execute({ id, token })).rejects.toThrow("has been removed");
    expect(record.patches).toEqual([]);
  });
});

describe("preparing", () => {
  test.each([
    [{ fields: { stat: "done" } }, 'does not cover the field "stat". Did you mean "state"?'],
    [{ fields: { state: "open" } }, "would change nothing"],
    [{ fields: { count: 2 ** 60 } }, "may have been rounded"],
    [{ fields: "[1]" }, "steps[0].fields: Give a JSON object"],
    [{ fields: { note: 1 }, remove: ["note"] }, "Set it or remove it"],
    [{ fields: { note: "x".repeat(limits.resourceBytes) } }, "over the resource limit"],
    [{ text: "Done" }, "is a record"],
  ])("a bad step is refused with its cause (%#)", async (step, cause) => {
    const { id } = await addRecord();
    await expect(prepare({ resource_id: id, ...step })).rejects.toThrow(cause);
    expect(await db().changeStep.count({ where: { resourceId: id } })).toBe(0);
  });

  test("one address takes one step, and a change takes eight", async () => {
    const record = await addRecord();
    const twin = { id: await register(record.url) };
    await expect(prepare(closing(record), closing(twin))).rejects.toThrow("the same resource");
    await expect(prepare(...Array(9).fill(closing(record)))).rejects.toMatchObject({ code: "BAD_REQUEST" });
  });

  test("a draft waits in the inbox until it is dismissed, and then cannot be applied", async () => {
    const id = await prepare(closing(await addRecord()));
    const token = await tokenFor(id, "apply");
    expect(await inboxOf(id)).toMatchObject([{ kind: "change", url: `/undo/${id}` }]);
    await reins.changes.dismiss({ id });
    expect(await inboxOf(id)).toEqual([]);
    await expect(reins.changes.execute({ id, token })).rejects.toThrow("Someone has acted on the change");
    await expect(tokenFor(id, "apply")).rejects.toThrow("dismissed");
  });
});

describe("executing", () => {
  test("a token writes once, however often and however soon it is sent", async () => {
    const record = await addRecord();
    const id = await prepare(closing(record));
    const token = await tokenFor(id, "apply");
    await Promise.all([1, 2, 3].map(() => reins.changes.execute({ id, token })));
    const applied = await atRest(id);
    expect(await reins.changes.execute({ id, token })).toEqual(applied);
    expect(applied.receipts).toMatchObject([{ outcome: "written", etag_before: '"1"', etag_after: '"2"' }]);
    expect([record.json(), record.patches.length]).toEqual([DONE, 1]);
  });

  test("a token is good only for its own change, its own state and a short time", async () => {
    const record = await addRecord();
    const [id, other] = [await prepare(closing(record)), await prepare(closing(record))];
    const token = await tokenFor(id, "apply");
    await expect(reins.changes.execute({ id: other, token })).rejects.toThrow("not issued for this change");
    record.edit('{"owner":"dev"}');
    await expect(reins.changes.execute({ id, token })).rejects.toThrow("edited since this preview");
    const late = await tokenFor(id, "apply");
    await transact((tx) => tx.preview.updateMany({ where: { changeId: id }, data: { expiresAt: new Date() } }));
    await expect(reins.changes.execute({ id, token: late })).rejects.toThrow("expired");
    expect(record.patches).toEqual([]);
  });

  test("a member prepares and previews, and only a reviewer confirms", async () => {
    const member = reinsAs(await createActor("member"));
    const { id } = await member.changes.create({ title: "Close", steps: [closing(await addRecord())] });
    const { token } = await member.changes.preview({ id, action: "apply" });
    await expect(member.changes.execute({ id, token })).rejects.toMatchObject({ code: "forbidden" });
    await reinsAs(await createActor("reviewer")).changes.execute({ id, token });
    expect((await atRest(id)).receipts).toMatchObject([{ confirmed_by: "Test reviewer" }]);
  });

  test("of two changes to one field that are confirmed together, one is written", async () => {
    const record = await addRecord();
    const ids = [await prepare(closing(record)), await prepare(closing(record))];
    const previews = await Promise.all(ids.map(async (id) => ({ id, token: await tokenFor(id, "apply") })));
    await Promise.allSettled(previews.map((preview) => reins.changes.execute(preview)));
    expect((await Promise.all(ids.map(atRest))).map(({ status }) => status).sort()).toEqual(["applied", "draft"]);
  });

  test("an edit that slips in before the write stops it, and the change says which steps were applied", async () => {
    const [first, second, third] = [await addRecord(), await addRecord(), await addRecord()];
    const id = await prepare(closing(first), closing(second), closing(third));
    second.onPatch = () => second.edit('{"owner":"dev"}');
    const partial = await act(id, "apply");
    expect(partial).toMatchObject({ status: "partial", actions: ["apply", "undo"] });
    expect(partial.steps.map(({ status }) => status)).toEqual(["applied", "pending", "pending"]);
    expect((await inboxOf(id))[0].reason).toMatch(/412.*Step 1 of 3 is applied/);

    second.onPatch = undefined;
    expect((await act(id, "apply")).status).toBe("applied");
    expect([first.patches.length, second.json()]).toEqual([1, '{"state":"done","owner":"dev"}']);
  });
});

describe("undoing", () => {
  test("steps are undone in reverse, and others' edits to other fields survive", async () => {
    const [first, second] = [await addRecord(), await addRecord()];
    const id = await prepare(closing(first), closing(second));
    await act(id, "apply");
    first.edit('{"owner":"dev","unnamed":1}');
    const undone = await act(id, "undo");
    expect(undone).toMatchObject({ status: "undone", actions: [] });
    expect(outcomes(undone).slice(2)).toEqual(["2 undo written", "1 undo written"]);
    expect([first.json(), second.json()]).toEqual(['{"state":"open","owner":"dev","unnamed":1}', OPEN]);
  });

  test("an edit to the same field stops the whole undo, and is named", async () => {
    const [first, second] = [await addRecord(), await addRecord()];
    const id = await prepare(closing(first), closing(second));
    await act(id, "apply");
    first.edit('{"state":"held"}');
    await expect(tokenFor(id, "undo")).rejects.toThrow('the field "state" is "held" where "done" was expected');
    expect(second.json()).toBe(DONE);
  });

  test("absent and null differ, and large numbers stay exact", async () => {
    const record = await addRecord('{"count":9007199254740993,"owner":null}');
    const fields = '{"count":123456789012345678901.5,"note":null}';
    const id = await prepare({ resource_id: record.id, fields, remove: ["owner"] });
    await act(id, "apply");
    expect(record.json()).toBe(fields);
    await act(id, "undo");
    expect(record.json()).toBe('{"count":9007199254740993,"owner":null}');
  });
});

describe("a fault in a write", () => {
  test.each([
    [{ beforeWrite: 503 }, "draft"],
    [{ beforeWrite: "drop" }, "draft"],
    [{ beforeWrite: 202 }, "draft"],
    [{ afterWrite: 500 }, "applied"],
    [{ afterWrite: 408 }, "applied"],
    [{ afterWrite: 303 }, "applied"],
    [{ afterWrite: "drop" }, "applied"],
    [{ readBack: 500 }, "applied"],
  ])("%j needs review, is not sent again, and reconciles to %s", async (faults, status) => {
    const record = Object.assign(await addRecord(), { faults });
    const id = await prepare(closing(record));
    const token = await tokenFor(id, "apply");
    await reins.changes.execute({ id, token });
    expect(await atRest(id)).toMatchObject({ status: "needs_review", actions: ["reconcile"] });
    expect(await inboxOf(id)).toMatchObject([{ kind: "uncertain_write" }]);

    record.faults = {};
    expect((await reins.changes.execute({ id, token })).status).toBe("needs_review");
    await expect(tokenFor(id, "apply")).rejects.toThrow("You can reconcile it");
    expect((await act(id, "reconcile")).status).toBe(status);
    expect([record.json(), record.patches.length]).toEqual([status === "applied" ? DONE : OPEN, 1]);
  });

  test("a source that never answers is uncertain once the time is up", async () => {
    const record = Object.assign(await addRecord(), { faults: { afterWrite: "hang" } });
    const id = await prepare(closing(record));
    const { resourceRequestMs } = limits;
    onTestFinished(() => void Object.assign(limits, { resourceRequestMs }));
    const token = await tokenFor(id, "apply");
    Object.assign(limits, { resourceRequestMs: 1500 });
    await reins.changes.execute({ id, token });
    expect(await atRest(id)).toMatchObject({ status: "needs_review", reason: expect.stringContaining("no whole") });
  });

  test("a write that never left is not in doubt", async () => {
    const [first, elsewhere] = [await addRecord(), await startRecordServer()];
    const id = await prepare(closing(first), closing({ id: await register(elsewhere.add(OPEN).url) }));
    first.onPatch = () => void elsewhere.close();
    const change = await act(id, "apply");
    expect([change.status, ...outcomes(change)]).toEqual(["partial", "1 apply written", "2 apply not_sent"]);
    expect((await act(id, "undo")).status).toBe("undone");
  });

  test("a restart in mid-write sends neither that step again nor the next", async () => {
    const [first, second] = [await addRecord(), await addRecord()];
    const id = await prepare(closing(first), closing(second));
    first.faults.afterWrite = "hang";
    const answer = reins.changes.execute({ id, token: await tokenFor(id, "apply") });
    await until(() => first.json() === DONE);
    await restartRuntime();
    await answer;
    expect((await atRest(id)).steps.map(({ status }) => status)).toEqual(["uncertain", "pending"]);
    expect((await act(id, "reconcile")).status).toBe("partial");
    expect([first.patches.length, second.patches.length]).toEqual([1, 0]);
  });

  test.each([
    [{ beforeWrite: 500 }, "applied"],
    [{ afterWrite: 500 }, "undone"],
  ])("an undo that meets %j reconciles to %s", async (faults, status) => {
    const record = await addRecord();
    const id = await prepare(closing(record));
    await act(id, "apply");
    Object.assign(record, { faults });
    expect((await act(id, "undo")).status).toBe("needs_review");
    expect((await act(id, "reconcile")).status).toBe(status);
  });

  test("a dismissed change stays out of the inbox once its applied steps are undone", async () => {
    const [first, second] = [await addRecord(), Object.assign(await addRecord(), { faults: { afterWrite: 500 } })];
    const id = await prepare(closing(first), closing(second));
    await act(id, "apply");
    const { dismissed_by } = await reins.changes.dismiss({ id, notes: "Mended at the source." });
    expect(await act(id, "undo")).toMatchObject({ status: "partial", actions: [], dismissed_by });
    expect([first.json(), await inboxOf(id)]).toEqual([OPEN, []]);
  });

  test("doubt holds overlapping changes under any name, until a person lets it go", async () => {
    const record = Object.assign(await addRecord(), { faults: { afterWrite: 500 } });
    const id = await prepare(closing(record));
    const overlapping = await prepare({ resource_id: await register(record.url), fields: { note: "Hello" } });
    const early = await tokenFor(overlapping, "apply");
    await act(id, "apply");
    Object.assign(record, { faults: {} }).edit('{"state":"held"}');

    const reconciled = await act(id, "reconcile");
    expect([reconciled.status, outcomes(reconciled)[1]]).toEqual(["needs_review", "1 reconcile matches_neither"]);
    await expect(reins.changes.execute({ id: overlapping, token: early })).rejects.toThrow("This change is held");
    await expect(reins.resources.remove({ id: record.id })).rejects.toThrow("Settle it first");
    expect((await reins.changes.get({ id: overlapping })).held_by).toMatchObject({ id });
    expect((await act(await prepare(closing(await addRecord())), "apply")).status).toBe("applied");

    await expect(reins.changes.dismiss({ id })).rejects.toThrow("Say what you found");
    expect(await reins.changes.dismiss({ id, notes: "Put on hold." })).toMatchObject({
      status: "partial",
      actions: [],
    });
    expect((await act(overlapping, "apply")).status).toBe("applied");
  });
});

describe("an agent", () => {
  async function runWith(record, { tools, simulation = false }) {
    const step = `{"resource_id":"${record.id}","fields":{"count":9007199254740993}}`;
    const replies = inOrder(
      call("read_resource", {}),
      call("read_resource", { resource_id: record.id }),
      call("prepare_change", `{"title":"Count","steps":[${step}]}`),
      { text: "Prepared." },
    );
    const agent = await createAgent(replies, { tools });
    const run = await finishedRun({ agent_id: agent.id, input: "Count.", simulation });
    const { items } = await reins.changes.list({ run_id: run.id });
    return { agent, changes: items, heard: JSON.stringify(agent.requests().at(-1)) };
  }

  const tools = ["read_resource", "prepare_change"];

  test("sees only the named fields, and prepares a change that a person applies", async () => {
    const token = "a-credential-that-agents-never-see";
    const record = await addRecord(`{"state":"open","note":"${token}","salary":"unnamed value"}`, { token });
    const { agent, changes, heard } = await runWith(record, { tools });
    expect(heard).toContain("open");
    expect(heard).not.toMatch(new RegExp(`${token}|unnamed value|${record.url}`));
    expect(changes).toMatchObject([{ status: "draft", prepared_by: agent.id }]);
    expect(record.patches).toEqual([]);
    await act(changes[0].id, "apply");
    expect(record.json()).toContain('"count":9007199254740993');
  });

  test.each([
    [{ tools: undefined }, "You do not have this tool"],
    [{ tools, simulation: true }, "it was not stored"],
  ])("stores nothing with %j", async (given, told) => {
    const { changes, heard } = await runWith(await addRecord(), given);
    expect(changes).toEqual([]);
    expect(heard).toContain(told);
  });
});

test("the sample's change really edits its document, and goes with the sample", async () => {
  const textNow = async () => (await reins.resources.read({ id: "sample-handbook" })).values[0].value;
  await reins.sample.load();
  await quiet();
  const { id } = (await reins.changes.list({ status: "draft" })).items.find(({ scripted }) => scripted);
  const original = await textNow();
  await act(id, "apply");
  expect(await textNow()).toContain("Tuesdays");
  await act(id, "undo");
  expect(await textNow()).toBe(original);

  await reins.sample.remove();
  await expect(reins.changes.get({ id })).rejects.toMatchObject({ code: "not_found" });
  await expect(textNow()).rejects.toMatchObject({ code: "not_found" });
});
