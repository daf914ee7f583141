import { expect, test } from "vitest";
import { maskedJson, maskSecrets, rememberSecret } from "./masking";
import { randomSecret } from "./secrets";

test("masks a secret whole, even when it holds another", () => {
  rememberSecret("inner-secret");
  rememberSecret("outer-inner-secret-tail");
  expect(maskSecrets("a outer-inner-secret-tail b inner-secret")).toBe("a [masked] b [masked]");
});

test("masks any API token without having seen it", () => {
  expect(maskSecrets(`Bearer reins_${randomSecret()}.`)).toBe("Bearer [masked].");
});

test("leaves a short placeholder alone", () => {
  rememberSecret("ollama");
  expect(maskSecrets("ollama serve")).toBe("ollama serve");
});

test("masks a secret as JSON escapes it", () => {
  rememberSecret('pass"word\\1');
  expect(maskSecrets(JSON.stringify({ key: 'pass"word\\1' }))).toBe('{"key":"[masked]"}');
});

test("a secret that looks like JSON cannot break the JSON around it", () => {
  rememberSecret('one","two');
  expect(JSON.parse(maskedJson(["one", "two", 'one","two']))).toEqual(["one", "two", "[masked]"]);
});
