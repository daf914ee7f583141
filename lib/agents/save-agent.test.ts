import { beforeAll, describe, expect, test } from "vitest";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { INSTANCE, readEvents } from "@/lib/platform/events/log";
import { createActor, withDatabase } from "@/lib/testing/database";
import { race } from "@/lib/testing/race";
import { readDefinition } from "./read-definition";
import { loadRevision, requireAgents } from "./revisions";
import { keptRevision, loadServing } from "./routing";
import { saveAgent } from "./save-agent";

withDatabase();

const CLEAN = `id: digest
name: Daily digest
llm:
  provider: local
  model: "4.10"
system_prompt: |
  Be brief.
  Be kind.
mission:
  acceptance:
    - type: output_contains
      value: "2027"
  limits:
    max_cost_usd: 0.25
    max_duration: 2m
`;

let author: unknown;

const save = (yaml, rest) => saveAgent(author, { id: "digest", yaml, ...rest });
const minimal = (id, model, provider = "local") => ({
  id,
  yaml: `id: ${id}\nllm: {provider: ${provider}, model: ${model}}`,
});

beforeAll(async () => {
  author = await createActor("member");
  await transact((tx) => tx.provider.create({ data: { id: "local", kind: "openai_compatible", prices: "{}" } }));
  await save(CLEAN);
});

const serving = async (id) => keptRevision(db(), await loadServing(db(), id));

describe("a revision", () => {
  test.each([
    ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
    ["CR", CLEAN.replaceAll("\n", "\r")],
    ["a byte-order mark", `\uFEFF${CLEAN}`],
    ["document marks", `---\n${CLEAN}...\n`],
    ["comments", `# Ours\n${CLEAN.replace("2m", "2m # enough")}`],
    [
      "an anchor and a merge key",
      `x-local: &local {provider: local}\n${CLEAN.replace("  provider: local", "  <<: *local")}`,
    ],
    ["numbers where text is meant", CLEAN.replaceAll('"', "")],
    ["text where a number is meant", CLEAN.replace("0.25", '"0.250"')],
    ["2 min", CLEAN.replace("2m", "2 min")],
    ["2M", CLEAN.replace("2m", "2M")],
    ["120s", CLEAN.replace("2m", "120s")],
    ["a type in another case", CLEAN.replace("output_contains", "Output_Contains")],
    ["a default spelled out", `max_turns: 50\n${CLEAN}`],
    ["JSON", JSON.stringify(readDefinition(CLEAN).value, null, "\t")],
  ])("is the same with %s", async (_name, yaml) => {
    const clean = await save(CLEAN);
    expect((await save(yaml)).revision).toBe(clean.revision);
    expect((await db().agent.findUnique({ where: { id: "digest" } })).yaml).toBe(yaml);
    expect(await db().agentRevision.count({ where: { agentId: "digest" } })).toBe(1);
  });

  test("loads as it was read", async () => {
    expect((await serving("digest")).definition).toEqual(readDefinition(CLEAN).value);
  });

  test("outlasts the next one, which then serves", async () => {
    const first = await saveAgent(author, minimal("changing", "one"));
    const second = await saveAgent(author, minimal("changing", "two"));
    expect((await loadRevision(db(), "changing", first.revision)).definition.llm.model).toBe("one");
    expect((await serving("changing")).hash).toBe(second.revision);
    const changes = (await readEvents(INSTANCE, 0, 100)).filter(({ data }) => data.id === "changing");
    expect(changes.map(({ data }) => data.action)).toEqual(["created", "updated"]);
  });

  test("of another agent is not found", async () => {
    const { hash } = await serving("digest");
    await expect(loadRevision(db(), "other", hash)).rejects.toMatchObject({ code: "not_found" });
    await expect(serving("other")).rejects.toThrow('There is no agent "other"');
  });
});

describe("a save", () => {
  test.each([
    ["under another id", CLEAN.replace("id: digest", "id: other"), {}, 'Line 1: id: This says "other"'],
    [
      "with a bad pattern",
      CLEAN.replace("contains", "regex").replace("2027", "("),
      {},
      "Line 12: mission.acceptance[0].value",
    ],
    ["of a new agent over an old one", `max_turns: 2\n${CLEAN}`, { replaces: null }, "exists already"],
    ["over someone else's change", `max_turns: 2\n${CLEAN}`, { replaces: "stale" }, "has changed since you read it"],
  ])("%s is refused, and changes nothing", async (_name, yaml, rest, message) => {
    const before = await db().agent.findMany({ include: { revisions: true } });
    await expect(save(yaml, rest)).rejects.toThrow(message);
    expect(await db().agent.findMany({ include: { revisions: true } })).toEqual(before);
  });

  test("wins over another from the same revision", async () => {
    const { revision: replaces } = await saveAgent(author, minimal("raced", "one"));
    const saves = ["two", "three"].map((model) => saveAgent(author, { ...minimal("raced", model), replaces }));
    expect((await race(saves)).refusal.code).toBe("conflict");
  });

  test("warns of a provider that is not connected", async () => {
    const { warnings } = await saveAgent(author, minimal("early", "one", "locl"));
    expect(warnings).toEqual(['llm.provider: There is no provider "locl". Did you mean "local"?']);
  });
});

describe("a field that names an agent", () => {
  test("may hold an id, or nothing", async () => {
    await expect(requireAgents(db(), { agent_id: "digest", reviewer_agent_id: undefined })).resolves.toBeUndefined();
  });

  test.each([
    ["daily DIGEST", 'agent_id: "daily DIGEST" is a display name. Use the agent\'s id, "digest".'],
    ["digets", 'agent_id: There is no agent "digets". Did you mean "digest"?'],
    ["translator-of-poems", "Create it first"],
  ])("is refused for %j", async (agent_id, message) => {
    await expect(requireAgents(db(), { agent_id })).rejects.toThrow(message);
  });
});
