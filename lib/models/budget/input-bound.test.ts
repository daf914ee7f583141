import * as fc from "fast-check";
import { expect, it } from "vitest";
import { toPrompt } from "../prompt";
import { inputBound } from "./input-bound";

const text = fc.string({ unit: "binary", maxLength: 300, size: "max" });
const part = fc.oneof(
  fc.record({ type: fc.constantFrom("text", "reasoning"), text }),
  fc.record({ type: fc.constant("tool_call"), id: fc.constant("a"), name: text, input: text }),
);
const reply = fc.uniqueArray(part, { selector: ({ type }) => type, maxLength: 3 });
const message = fc.oneof(
  fc.record({ role: fc.constant("user"), text }),
  fc.record({ role: fc.constant("assistant"), parts: reply }),
  fc.record({ role: fc.constant("tool"), callId: fc.constant("a"), name: text, text, failed: fc.boolean() }),
);

/** The worst tokenizer there can be: a token for each byte that is sent, and eight around each block. */
function dearestCount(system, messages) {
  const blocks = toPrompt(system, messages).flatMap(({ content }) => content);
  const texts = blocks.map((block) =>
    typeof block === "string"
      ? block
      : (block.text ?? block.toolName + (block.output?.value ?? JSON.stringify(block.input))),
  );
  return texts.reduce((total, sent) => total + 8 + Buffer.byteLength(sent), 0);
}

const usage = (input_tokens, output_tokens) => ({
  input_tokens,
  output_tokens,
  cache_read_tokens: 0,
  cache_write_tokens: 0,
});

it("is never below a count of one token a byte, with or without an earlier call", async () => {
  await fc.assert(
    fc.property(
      text,
      fc.array(message, { maxLength: 5 }),
      reply,
      fc.array(message, { maxLength: 5 }),
      (system, earlier, parts, later) => {
        const messages = [...earlier, { role: "assistant", parts }, ...later];
        const previous = { usage: usage(dearestCount(system, earlier), 0), messageCount: earlier.length };
        const count = dearestCount(system, messages);
        expect(inputBound({ system, messages, tools: [] })).toBeGreaterThanOrEqual(count);
        expect(inputBound({ system, messages, tools: [] }, previous)).toBeGreaterThanOrEqual(count);
      },
    ),
  );
});

it("counts the tools' declarations", () => {
  const tools = [{ name: "a", description: "x".repeat(5000), inputSchema: { description: "y".repeat(5000) } }];
  expect(inputBound({ system: "", messages: [], tools })).toBeGreaterThan(10_000);
});

it("stays close to what the previous call used, hidden reasoning included", () => {
  const messages = [
    { role: "user", text: "word ".repeat(20_000) },
    { role: "assistant", parts: [{ type: "text", text: "Yes." }] },
    { role: "user", text: "Go on." },
  ];
  const bound = inputBound({ system: "", messages, tools: [] }, { usage: usage(20_000, 3000), messageCount: 1 });
  expect(bound).toBeGreaterThan(23_000);
  expect(bound).toBeLessThan(23_200);
});
