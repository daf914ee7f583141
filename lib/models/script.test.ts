import { expect, it, vi } from "vitest";
import { testProvider } from "@/lib/testing/model-server/provider";
import { callModel } from "./call-model";
import { pickReply } from "./script";

const look = { name: "read_file", input: { path: "a.txt" } };
const script = [
  { when: "you review", replies: [{ text: "Reviewed" }] },
  { when: "Fix", replies: [{ text: "Let me  look.\n", tool_calls: [look, look] }, { text: "Fixed" }] },
  { when: "", replies: [{ text: "Anything" }] },
];
const user = (text) => ({ role: "user", text });
const reply = { role: "assistant", parts: [] };

const play = (changes) =>
  callModel({
    provider: testProvider({ kind: "scripted", script }),
    model: "any",
    system: "",
    messages: [user("fix it")],
    tools: [],
    maxTokens: 100,
    signal: new AbortController().signal,
    ...changes,
  });

it.each([
  ["the user's words, in any case, before the system prompt's", "You review.", [user("FIX it"), reply], "Fixed"],
  ["the system prompt before the rule that matches all", "You review.", [user("Hello")], "Reviewed"],
  ["only the latest user message", "", [user("fix it"), reply, user("Hello")], "Anything"],
  ["turns since that message", "", [user("Hello"), reply, user("fix it")], "Let me  look.\n"],
  ["the last reply once the others are used", "", [user("fix it"), reply, reply, reply], "Fixed"],
])("goes by %s", (_rule, system, messages, text) => {
  expect(pickReply(script, system, messages).text).toBe(text);
});

it("writes word by word, and gives each call its own id", async () => {
  const onText = vi.fn();
  const { parts, finish, usage } = await play({ onText });

  expect(onText.mock.calls.flat()).toEqual(["Let", "Let me", "Let me  look."]);
  const called = { type: "tool_call", name: "read_file", input: '{"path":"a.txt"}' };
  expect(parts).toMatchObject([{ type: "text", text: "Let me  look.\n" }, called, called]);
  expect(parts[1].id).not.toBe(parts[2].id);
  expect(finish).toBe("complete");
  expect(usage.output_tokens).toBeGreaterThan(0);
});

it("refuses what its script does not cover", async () => {
  const provider = testProvider({ kind: "scripted", script: script.slice(0, 1) });
  expect(await play({ provider })).toMatchObject({ cause: "refused", mayBeBilled: false });
});

it("stops at an abort", async () => {
  const run = new AbortController();
  await expect(play({ signal: run.signal, onText: () => run.abort("cancelled") })).rejects.toBe("cancelled");
});
