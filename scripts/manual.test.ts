// What the manual names must exist. e2e/manual.spec.ts runs its shell examples.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { matcherFaults } from "@/lib/agents/output-matchers";
import { readDefinition } from "@/lib/agents/read-definition";
import { describeApi } from "@/lib/api/openapi";
import { router } from "@/lib/api/router";
import { eventBody } from "@/lib/base/events";
import { limits } from "@/lib/base/limits";
import { readDocument } from "@/lib/base/read-document";
import { operationsIn } from "@/lib/cli/operation-table";
import { buildProgram } from "@/lib/cli/program";
import { readTaskList } from "@/lib/goals/read-task-list";
import { goalRequest } from "@/lib/goals/schema";
import { readConfig } from "@/lib/platform/config";
import { expectation } from "@/lib/releases/replays/schema";
import { commandsIn, NOT_RUN, readManual, shellExamples } from "@/lib/testing/manual";
import manifest from "@/package.json";

const manual = readManual();
const operations = operationsIn(await describeApi(router));
const read = (file) => readFileSync(file, "utf8");
const filesIn = (folder, pattern) =>
  readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((file) => `${folder}/${file}`)
    .filter((file) => pattern.test(file) && !file.includes("node_modules"));

/** The code spans and the shell commands of a page. */
function codeIn(page) {
  const spans = [...page.prose.matchAll(/`([^`]+)`/g)].map(([, code]) => code);
  return [...spans, ...shellExamples(page).flatMap(commandsIn)];
}

/** Expects the manual to hold matches of `pattern`, and each to be real. */
function expectReal(pattern, isReal) {
  const mentions = manual.flatMap((page) =>
    codeIn(page).flatMap((code) => [...code.matchAll(pattern)].map((match) => ({ page, match }))),
  );
  expect(mentions).not.toEqual([]);
  const unreal = mentions.filter(({ match }) => !isReal(...match.slice(1)));
  expect(unreal.map(({ page, match }) => `${page.file}: ${match[0]}`)).toEqual([]);
}

function anchorsOf(file) {
  const { prose } = manual.find((page) => page.file === file);
  const headings = [...prose.matchAll(/^#+ (.*)/gm)].map(([, heading]) => heading.toLowerCase());
  return headings.map((heading) => heading.replace(/[^\w -]/g, "").replaceAll(" ", "-"));
}

test("the README's table lists every page once", () => {
  expect(manual.map(({ file }) => file).sort()).toEqual(["README.md", ...filesIn("docs", /\.md$/)].sort());
});

test("every relative link leads to a file and a heading", () => {
  const broken = manual.flatMap(({ file, prose }) =>
    [...prose.matchAll(/(?:\]\(|src=")(?!https?:)([^)#"]*)(?:#([^)]*))?[)"]/g)].flatMap(([link, relative, anchor]) => {
      const target = relative ? path.join(path.dirname(file), relative) : file;
      return existsSync(target) && (!anchor || anchorsOf(target).includes(anchor)) ? [] : `${file}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test("every example file is linked, and every source file that is named exists", () => {
  const prose = manual.map((page) => page.prose).join("\n");
  expect(filesIn("examples", /\.\w+$/).filter((file) => !prose.includes(`${file})`))).toEqual([]);
  expectReal(/^((?:lib|e2e|bench|scripts|prisma|examples|bin)\/[a-z\d./-]*)$/g, existsSync);
});

const MINIMAL_AGENT = "id: any\nllm: {provider: local, model: any}\n";

/** An example with no id is a part of an agent. */
const readAgent = (text) => readDefinition(/^id:/m.test(text) ? text : MINIMAL_AGENT + text, matcherFaults);

const jsonReaders = {
  "docs/goals.md": readTaskList,
  "docs/exploration.md": (text) => readDocument(text, { schema: goalRequest }),
  "docs/regression-checks.md": (text) => readDocument(text, { schema: expectation }),
};

/** What Reins sends, and what another program reads. */
const MONITORING = "docs/monitoring.md";

const documents = [
  ...manual.flatMap(({ file, examples }) => examples.map((example) => ({ file, ...example }))),
  ...filesIn("examples", /\.\w+$/).map((file) => ({ file, language: path.extname(file).slice(1), text: read(file) })),
].filter(({ file, language }) => ["yaml", "json"].includes(language) && file !== MONITORING);

test.each(documents)("the $language in $file reads without a remark", ({ file, language, text }) => {
  const reader = language === "yaml" ? readAgent : (jsonReaders[file] ?? readTaskList);
  expect(reader(text)).toMatchObject({ errors: [], warnings: [] });
});

test("the webhook's body is a real event, and Prometheus scrapes a real path", () => {
  const { examples } = manual.find(({ file }) => file === MONITORING);
  const [body, scrape] = ["json", "yaml"].map((kind) => parse(examples.find(({ language }) => language === kind).text));
  const { goal_id, unit_id, ...data } = body.data;
  expect(eventBody.parse({ type: body.type, data })).toEqual({ type: body.type, data });
  expect(existsSync(`app${scrape.scrape_configs[0].metrics_path}/route.ts`)).toBe(true);
});

test("every route is in the API, with its query parameters", () => {
  expectReal(/^(GET|POST|PUT|PATCH|DELETE) (\/[^?\s]*)(?:\?(\S*))?/g, (method, route, query = "") => {
    if (route.startsWith("/api/")) {
      return route === "/api/v1/openapi.json" || existsSync(`app${route}/route.ts`);
    }
    const operation = operations.find((one) => one.method === method && one.path === route);
    const names = [...new URLSearchParams(query).keys()];
    return operation && names.every((name) => operation.fields.some((field) => field.name === name));
  });
});

test("every reins command exists, with its options", () => {
  const program = buildProgram(operations);
  expectReal(/(?:^|[\s/])reins(?:\.mjs)? ([a-z][^|<>$]*)/g, (rest) => {
    const words = rest.split(/\s+/);
    let command = program;
    while (command?.commands.length > 0 && /^[a-z]/.test(words[0] ?? "")) {
      const name = words.shift();
      command = command.commands.find((one) => [one.name(), ...one.aliases()].includes(name));
    }
    const flags = words.filter((word) => word.startsWith("--"));
    return command && flags.every((flag) => command.options.some(({ long, short }) => [long, short].includes(flag)));
  });
});

test("every npm script exists", () => {
  expectReal(/\bnpm run ([\w:-]+)/g, (name) => name in manifest.scripts);
});

test("every variable is one that Reins knows, and each that configures it is in the manual", () => {
  const variablesIn = (text) => new Set(text.match(/\bREINS_[A-Z_]*[A-Z]\b/g));
  const sources = filesIn("lib", /^lib\/(?!testing\/).*(?<!\.test)\.ts$/);
  const known = variablesIn(sources.map(read).join("\n"));
  expectReal(/\b(REINS_[A-Z_]*[A-Z])\b/g, (name) => known.has(name));
  const stated = variablesIn(manual.map(({ prose }) => prose).join("\n"));
  expect([...variablesIn(read("lib/platform/config.ts"))].filter((name) => !stated.has(name))).toEqual([]);
});

test.each(Object.entries(NOT_RUN))("an example with %s is not run. %s", (mark) => {
  expect(manual.flatMap(shellExamples).join("\n")).toContain(mark);
});

test("the nginx example, which needs a certificate to run, takes the largest request to the default address", () => {
  const { text } = manual.flatMap(({ examples }) => examples).find(({ language }) => language === "nginx");
  expect(text).toContain(`client_max_body_size ${limits.requestBytes / 2 ** 20}m;`);
  expect(text).toContain(`proxy_pass ${readConfig({}).localUrl};`);
});

test("no example is in a language that these tests pass over unawares", () => {
  const languages = new Set(manual.flatMap(({ examples }) => examples.map(({ language }) => language)));
  // lib/cli/verify.test.ts runs the JavaScript.
  expect([...languages].sort()).toEqual(["js", "json", "nginx", "sh", "text", "yaml"]);
});
