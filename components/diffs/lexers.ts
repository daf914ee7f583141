/*
 * Stands in for `@pierre/highlights`, by an alias in next.config.mjs. That entry holds the lexers of 190 languages,
 * which weigh as much as the rest of a page, and the diff library imports it whole. Here a common language loads alone.
 */
import {
  type CodeToTokensOptions,
  createHighlighter,
  type Language,
  type RegisteredHighlighter,
  type TokensResult,
} from "@pierre/highlights/core";

export { LiveTokenizer, registerLanguages } from "@pierre/highlights/core";

/** Each name is the one that the diff library gives to a kind of file. */
const commonLexers: [names: string[], load: () => Promise<{ default: Language }>][] = [
  [["javascript", "jsx", "typescript", "tsx"], () => import("@pierre/highlights/langs/typescript")],
  [["json", "jsonc"], () => import("@pierre/highlights/langs/json")],
  [["yaml", "yml"], () => import("@pierre/highlights/langs/yaml")],
  [["toml"], () => import("@pierre/highlights/langs/toml")],
  [["markdown"], () => import("@pierre/highlights/langs/markdown")],
  [["css"], () => import("@pierre/highlights/langs/css")],
  [["zsh"], () => import("@pierre/highlights/langs/shellscript")],
  [["sql"], () => import("@pierre/highlights/langs/sql")],
  [["python"], () => import("@pierre/highlights/langs/python")],
  [["ruby"], () => import("@pierre/highlights/langs/ruby")],
  [["go"], () => import("@pierre/highlights/langs/go")],
  [["rust"], () => import("@pierre/highlights/langs/rust")],
  [["java"], () => import("@pierre/highlights/langs/java")],
  [["kotlin"], () => import("@pierre/highlights/langs/kotlin")],
  [["swift"], () => import("@pierre/highlights/langs/swift")],
  [["csharp"], () => import("@pierre/highlights/langs/csharp")],
  [["c"], () => import("@pierre/highlights/langs/c")],
  [["cpp"], () => import("@pierre/highlights/langs/cpp")],
];

const PLAIN = "text";

const highlighters = new Map<string, RegisteredHighlighter>();

async function lexersFor(language: string): Promise<readonly Language[]> {
  if (language === PLAIN) {
    return [];
  }
  const common = commonLexers.find(([names]) => names.includes(language));
  return common ? [(await common[1]()).default] : (await import("@pierre/highlights/langs")).langs;
}

export async function loadLexer(language: string): Promise<void> {
  const highlighter = await createHighlighter({ langs: await lexersFor(language), themes: [] });
  for (const name of highlighter.getLoadedLanguages()) {
    highlighters.set(name, highlighter);
  }
}

export function isSupportedLanguage(language: string): boolean {
  return highlighters.has(language);
}

export function codeToTokens(code: string, options: CodeToTokensOptions): TokensResult {
  const highlighter = highlighters.get(options.lang);
  if (!highlighter) {
    throw new Error(`No lexer is loaded for ${options.lang}.`);
  }
  return highlighter.codeToTokens(code, options);
}
