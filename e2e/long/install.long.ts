import { execFileSync } from "node:child_process";
import { readdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { startModelServer } from "@/lib/testing/model-server";
import { createRepository, scratchFolder } from "@/lib/testing/repository";
import { startServer } from "@/lib/testing/server";
import { test } from "../browser-fixture";
import { call } from "../goal-fixture";
import { createFirstAdmin, press } from "../steps";

const CHECKOUT = path.join(import.meta.dirname, "../..");

/** As in a person's own shell: nothing from the npm that runs these tests, and none of the checkout's programs. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_(?!config_)|^npm_config_local_prefix$/.test(name)),
  ),
  PATH: process.env.PATH.split(path.delimiter)
    .filter((folder) => !folder.includes("node_modules"))
    .join(path.delimiter),
};

let folder: string;

test.beforeEach(() => {
  folder = scratchFolder();
  writeFileSync(path.join(folder, "package.json"), "{}");
});

test.afterEach(() => rmSync(folder, { recursive: true, force: true }));

function npm(cwd, ...args) {
  return execFileSync("npm", [...args, "--no-audit", "--no-fund"], { cwd, env, encoding: "utf8", stdio: "pipe" });
}

async function expectMainJob(page) {
  const shipped = readdirSync(path.join(folder, "node_modules/reins"), { recursive: true });
  expect(shipped.filter((file) => /\.node$|^dist\/server\/(\.git|lib)$/.test(file))).toEqual([]);

  const bin = path.join(folder, "node_modules/.bin/reins");
  const server = await startServer({ bin });
  const write = call("write_file", { path: "greeting.txt", content: "Hello, world\n" });
  const model = await startModelServer(({ turn }) => (turn === 0 ? write : { text: "Corrected the spelling." }));
  const repository = createRepository({ "greeting.txt": "Helo, world\n" });
  const access = { ...env, REINS_URL: server.url, REINS_TOKEN: server.token };
  const reins = (...args) => execFileSync(bin, args, { cwd: folder, env: access, encoding: "utf8" });

  await page.goto(server.setupLink);
  await createFirstAdmin(page);

  await server.api.post("/providers", { id: "local", kind: "openai_compatible", base_url: model.url });
  await server.api.put("/agents/coder", { yaml: "id: coder\nllm: {provider: local, model: any}" });
  await server.api.post("/projects", { id: "site", repository: repository.path });
  const goal = JSON.parse(reins("run", "Fix the greeting", "--project", "site", "--json"));
  await expect.poll(async () => (await server.api.get(`/goals/${goal.id}`)).status).toBe("waiting");

  await page.goto(server.url + JSON.parse(reins("inbox", "--json")).items[0].url);
  await expect(page.getByRole("article", { name: "greeting.txt" })).toContainText("Hello, world");
  await press(page, "Approve");
  await press(page, "Merge into main");
  await expect(page.getByText("Merged into main")).toBeVisible();
  expect(repository.git("show", "main:greeting.txt")).toBe("Hello, world");

  expect(await server.stop()).toBe(0);
  expect(server.output()).not.toMatch(/"level":50|Error/);
  await model.close();
}

test("the output of npm pack installs in an empty folder, and runs the main job", async ({ page }) => {
  const [{ filename }] = JSON.parse(npm(CHECKOUT, "pack", "--json", "--pack-destination", folder));
  npm(folder, "install", `./${filename}`);
  await expectMainJob(page);
});

test("the last commit installs from a git URL in an empty folder, and runs the main job", async ({ page }) => {
  npm(folder, "install", `git+${pathToFileURL(CHECKOUT)}`);
  await expectMainJob(page);
});
