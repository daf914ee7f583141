import { expect, it, vi } from "vitest";
import { testProvider } from "@/lib/testing/model-server/provider";
import { callModel } from "./call-model";
import { pickReply } from "./script";

const look = { name: "read_file", input: { path: "a.txt" } };
const script = [
  { model: "judge", replies: [{ text: "Reviewed" }] },
  {
    task: "fix",
    replies: [{ text: "Let me  look.\n", tool_calls: [look, look] }, { text: "Fixed" }],
    after_feedback: [{ text: "Revising" }, { text: "Revised" }],
  },
  { task: "quote", replies: [{ tool_calls: [look] }, { text: "It says {{result}}", if_failed: "It failed" }] },
  { replies: [{ text: "Anything" }] },
];
const result = (text, failed = false) => ({ role: "tool", text, failed });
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
  ["the model", "judge", [user("fix it")], "Reviewed"],
  ["the first message, whatever later ones say", "any", [user("Hello"), reply, user("fix it")], "Anything"],
  ["the replies so far, past early feedback", "any", [user("fix it"), reply, user("Hurry")], "Fixed"],
  ["feedback once the replies are used", "any", [user("fix it"), reply, reply, user("No")], "Revising"],
  ["the replies since that feedback", "any", [user("fix it"), reply, reply, user("No"), reply], "Revised"],
  ["the last result, as plain text", "any", [user("quote"), reply, result('"$&"')], 'It says "$&"'],
  ["a failed call", "any", [user("quote"), reply, result("No such file", true)], "It failed"],
])("goes by %s", (_rule, model, messages, text) => {
  expect(pickReply(script, model, messages).text).toBe(text);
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
