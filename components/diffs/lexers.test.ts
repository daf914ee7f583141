import { getFiletypeFromFileName } from "@pierre/diffs";
import { expect, it } from "vitest";
import { codeToTokens, isSupportedLanguage, loadLexer } from "./lexers";

const theme = { name: "test", appearance: "light", style: { syntax: { string: "#00ff00" } } };

async function coloursOf(file, code) {
  const lang = getFiletypeFromFileName(file);
  await loadLexer(lang);
  return codeToTokens(code, { lang, theme }).tokens.flatMap((line) => line.map(({ color }) => color?.toLowerCase()));
}

it("loads a common language alone, and every other once a rare one is shown", async () => {
  expect(await coloursOf("LICENSE", 'a = "b"')).not.toContain("#00ff00");
  for (const extension of "js jsx ts tsx json jsonc yaml yml toml md css sh sql py rb go rs java kt swift cs c cpp".split(
    " ",
  )) {
    await coloursOf(`a.${extension}`, "a");
  }
  expect(await coloursOf("a.md", '```lua\na = "b"\n```')).not.toHaveLength(0);
  expect(await coloursOf("a.py", 'a = "b"')).toContain("#00ff00");
  expect(isSupportedLanguage("lua")).toBe(false);
  expect(await coloursOf("a.lua", 'a = "b"')).toContain("#00ff00");
});
