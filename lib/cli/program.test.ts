import { writeFileSync } from "node:fs";
import path from "node:path";
import { traverseContractProcedures } from "@orpc/server";
import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { describeApi } from "@/lib/api/openapi";
import { router } from "@/lib/api/router";
import { limits } from "@/lib/base/limits";
import { scratchFolder } from "@/lib/testing/repository";
import { findOperation } from "./client";
import { kebab } from "./field-options";
import { canonicalAddress } from "./local-repository";
import { operationCommand } from "./operation-command";
import { operationsIn } from "./operation-table";
import { buildProgram } from "./program";
import { recordLines } from "./show-answer";
import { table } from "./table";
import { printable } from "./terminal";

const operations = operationsIn(await describeApi(router));

async function inputOf(id, ...args) {
  let spelled: unknown;
  const command = operationCommand(findOperation(operations, id), async (input) => {
    spelled = input;
  });
  await command
    .exitOverride()
    .configureOutput({ writeErr() {} })
    .parseAsync(args, { from: "user" });
  return spelled;
}

function saved(content) {
  const file = path.join(scratchFolder(), "saved");
  writeFileSync(file, content);
  return file;
}

function plain(lines) {
  return lines.map((line) =>
    [line]
      .flat()
      .map((span) => span.text ?? span)
      .join(""),
  );
}

it("every operation of the router has a command, and every field an option", () => {
  const program = buildProgram(operations);
  traverseContractProcedures({ router, path: [] }, ({ path: keys }) => {
    const command = keys.reduce((parent, key) => parent.commands.find((one) => one.name() === kebab(key)), program);
    const { fields } = findOperation(operations, keys.join("."));
    const flags = command.options.map(({ long }) => long);
    expect(flags, keys.join(".")).toEqual(expect.arrayContaining(fields.map(({ name }) => `--${kebab(name)}`)));
  });
});

describe("options become input", () => {
  it.each([
    [
      "tokens.create",
      "--name 007 --roles member,viewer --roles admin --expires-in-days 1.5",
      { name: "007", roles: ["member", "viewer", "admin"], expires_in_days: 1.5 },
    ],
    ["questions.answer", "question_1 --no-allow", { id: "question_1", allow: false }],
    ["questions.answer", "question_1 --answer yes", { id: "question_1", answer: "yes" }],
    ["units.retry", "unit_1 --agent coder --fresh", { id: "unit_1", agent_id: "coder", fresh: true }],
    [
      "providers.update",
      'a --data {"base_url":null,"api_key":"old","id":"b"} --api-key new',
      { id: "a", base_url: null, api_key: "new" },
    ],
  ])("%s %s", async (id, words, input) => {
    expect(await inputOf(id, ...words.split(" "))).toEqual(input);
  });

  it("tasks are read as the page reads them", async () => {
    const file = saved('\uFEFF```json\r\n[{"id": 1.10, "prompt": "Go"}]\r\n```\r\n');
    expect((await inputOf("goals.create", "--tasks", file)).tasks).toEqual([
      { id: "1.10", prompt: "Go", depends_on: [] },
    ]);
  });

  it("tasks may be under a key of that name", async () => {
    const input = await inputOf("goals.create", "--tasks", saved("tasks:\n  - {id: a, prompt: Go}"));
    expect(input).toMatchObject({ tasks: [{ id: "a" }] });
  });

  it("a document's values are read as their fields are due", async () => {
    const goal = saved(
      "title: 007\nsettings: {target: Direct, require_tests: yes}\nbudget: {max_duration_ms: 2 min}\n" +
        "tasks: [{id: 1.10, prompt: 12345678901234567890}]",
    );
    const experiment = saved("strategy: Multi_Model\nforks: [{llm: {model: 4.10, max_tokens: '5'}}]");
    expect(await inputOf("goals.create", "--data", goal, "--experiment", experiment)).toEqual({
      title: "007",
      settings: { target: "direct", require_tests: true },
      budget: { max_duration_ms: 120_000 },
      tasks: [{ id: "1.10", prompt: "12345678901234567890" }],
      experiment: { strategy: "multi_model", forks: [{ llm: { model: "4.10", max_tokens: 5 } }] },
    });
  });

  it("any text and any plain number reach their fields as they were typed", async () => {
    const text = fc.string({ unit: "grapheme" }).filter((typed) => typed !== "-");
    await fc.assert(
      fc.property(text, fc.integer({ min: 0, max: 10 ** 9 }), async (name, thousandths) => {
        const days = thousandths / 1000;
        const input = await inputOf("tokens.create", `--name=${name}`, "--expires-in-days", ` ${days} `);
        expect(input).toEqual({ name, expires_in_days: days });
      }),
    );
  });

  it.each([
    [["--budget", saved("\nmax_cost_usd: $5")], /saved: Line 2: max_cost_usd: Give a number with no unit/],
    [["--tasks", saved(" ".repeat(limits.requestBytes + 1))], /request limit of 10 MB/],
    [["--tasks", saved("- {id: a, prompt: Go}\n".repeat(2001))], /limit of 2000 tasks/],
    [
      ["--tasks", saved(`[{"id": "a", "prompt": "${"é".repeat(limits.promptBytes / 2 + 1)}"}]`)],
      /prompt limit of 256 KB/,
    ],
    [["--data", "[".repeat(65) + "]".repeat(65)], /nesting limit of 64/],
    [["--data", saved(`a: &a ${"x".repeat(600_000)}\nb: [*a, *a]`)], /aliases expand past the limit of 1 MB/],
    [["--tasks", saved("tasks: [{id: a, prompt: Go}]\ntitle: All")], /Line 2: .*whole goal with --data/],
    [["--budget", saved("max_cost_usd: 1\nmax_cost_usd: 2")], /saved: Line 2/],
    [["--budget", saved(Buffer.from("\uFEFFmax_cost_usd: 1", "utf16le"))], /Save it as UTF-8/],
    [["--budget", saved("")], /It is empty/],
    [["--budget", "missing.yaml"], /missing.yaml: It cannot be read: no such file/],
    [["--data", '{"steps": [{"count": 9007199254740993}]}'], /steps\[0\].count: 9007199254740993 would be rounded/],
    [["--data", "[1]"], /Give fields by name/],
    [["--title", "-", "--objective", "-"], /Only one option/],
  ])("what cannot be read is refused with its cause (%#)", async (args, message) => {
    await expect(inputOf("goals.create", ...args)).rejects.toThrow(message);
  });

  it("a number with a comma is refused rather than guessed at", async () => {
    await expect(inputOf("goals.list", "--limit", "1,000")).rejects.toThrow("no unit, symbol or comma");
  });
});

describe("output", () => {
  const anyText = fc.string({
    unit: fc.oneof(fc.constantFrom(..."\u001b\u009b\r\n\u007f\u202e\\"), fc.string({ unit: "binary", maxLength: 1 })),
  });

  it("no text can act on the terminal, and JSON keeps its meaning", async () => {
    await fc.assert(
      fc.property(anyText, (text) => {
        expect(printable(text).replace(/[\n\t]/g, "")).not.toMatch(/[\p{Cc}\u202e]/u);
        expect(JSON.parse(printable(JSON.stringify(text)))).toBe(text);
      }),
    );
  });

  it("a table keeps to its width and to a line for each row, and never cuts an id", async () => {
    await fc.assert(
      fc.property(fc.array(anyText, { minLength: 1 }), fc.integer({ min: 40, max: 200 }), (titles, width) => {
        const id = "goal_".padEnd(31, "0");
        const [, ...lines] = plain(
          table(
            titles.map((title) => ({ title, output: title.repeat(9), id })),
            width,
          ),
        );
        expect(
          lines.filter((line) => line.startsWith(id) && line.length <= width && !line.includes("\n")),
        ).toHaveLength(titles.length);
      }),
    );
  });

  it("a table shows a person by name", () => {
    expect(plain(table([{ owner: { id: "user_1", name: "First admin" } }], 80))).toEqual(["OWNER", "First admin"]);
  });

  it("a field's text cannot pass for another field, and an unknown cost says so", () => {
    const lines = plain(recordLines({ output: "Done.\nstatus     succeeded", spent_usd: null, reason: null }));
    expect(lines).toEqual(["output", "  │ Done.", "  │ status     succeeded", "spent_usd  unknown"]);
  });
});

it("a repository is the same under each of its addresses", async () => {
  await fc.assert(
    fc.property(fc.domain(), fc.stringMatching(/^\w[\w-]{0,9}\/\w[\w.-]{0,9}\w$/), (host, name) => {
      const addresses = [`https://me@${host}/${name}.git`, `git@${host}:${name}`, `ssh://git@${host}:22/${name}.git/`];
      expect(new Set(addresses.map(canonicalAddress))).toEqual(new Set([`${host}/${name}`.toLowerCase()]));
    }),
  );
  expect(["/srv/app/.git", "file:///srv/app"].map(canonicalAddress)).toEqual(["/srv/app", "/srv/app"]);
});
