// The README and docs/, as the tests of their examples read them.
import { readFileSync } from "node:fs";
import path from "node:path";

export type Example = { language: string; text: string };

/** `prose` is all that lies outside the examples. */
export type ManualPage = { file: string; prose: string; examples: Example[] };

export const ROOT = path.join(import.meta.dirname, "../..");

const FENCE = /^```(\w*)\n(.*?)^```$/gms;

/** Why a shell example is not run, by a text that only such examples hold. */
export const NOT_RUN: Record<string, string> = {
  "npm start": "The spec starts the built server in its place, as the last step of npm start does.",
  "npm pack": "It takes minutes. e2e/long/install.long.ts makes both installs.",
  "npm run test:long": "It takes longer than CI has.",
  "npm run bench": "It takes minutes, and installs the peers.",
  "--kind anthropic": "It needs a hosted model.",
  "--github": "It needs GitHub. e2e/pull-requests.spec.ts has a scripted one.",
  "--issue-url": "It needs GitHub. e2e/pull-requests.spec.ts has a scripted one.",
  "REINS_DATABASE_URL=": "It needs other machines. e2e/cluster.spec.ts has a server and workers on one.",
};

function readPage(file: string): ManualPage {
  const markdown = readFileSync(path.join(ROOT, file), "utf8");
  const examples = [...markdown.matchAll(FENCE)].map(([, language = "", text = ""]) => ({ language, text }));
  return { file, prose: markdown.replace(FENCE, ""), examples };
}

/** The README, and then the pages in the order of its table. */
export function readManual(): ManualPage[] {
  const readme = readPage("README.md");
  const listed = [...readme.prose.matchAll(/^\|.*?\]\((docs\/[\w-]+\.md)\)/gm)];
  return [readme, ...listed.map(([, file = ""]) => readPage(file))];
}

export function shellExamples({ examples }: ManualPage): string[] {
  return examples.filter(({ language }) => language === "sh").map(({ text }) => text);
}

export function isRun(example: string): boolean {
  return !Object.keys(NOT_RUN).some((mark) => example.includes(mark));
}

/** Each command on one line, with no comment. */
export function commandsIn(example: string): string[] {
  const lines = example.replace(/\\\n\s*/g, "").split("\n");
  return lines.map((line) => line.replace(/(^|\s+)# .*/, "")).filter(Boolean);
}
