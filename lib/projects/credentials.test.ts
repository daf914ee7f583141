import { spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { newId } from "@/lib/base/ids";
import { dataPath } from "@/lib/platform/config";
import { db } from "@/lib/platform/db/connection";
import { transact } from "@/lib/platform/db/transact";
import { git } from "@/lib/platform/git/run-git";
import { maskSecrets } from "@/lib/platform/masking";
import { runByDeputy } from "@/lib/platform/process/deputy";
import { seal } from "@/lib/platform/secrets";
import { createActor, withDatabase } from "@/lib/testing/database";
import { answerAsGit } from "@/lib/testing/git-http";
import { serveOnLoopback } from "@/lib/testing/loopback";
import { createRepository, scratchFolder } from "@/lib/testing/repository";
import { createProject } from "./create-project";
import { loadProject, rememberProjectSecrets } from "./project";
import { fetchTarget, remoteOptions } from "./store";
import { updateProject } from "./update-project";

vi.mock("@/lib/platform/process/deputy", { spy: true });

withDatabase();
afterEach(() => vi.unstubAllEnvs());

const PASSWORD = `pa$$ "w'ord%s@:/`;

async function listen(handler) {
  const { url, close } = await serveOnLoopback(handler);
  onTestFinished(close);
  return new URL(url).host;
}

/** Serves a repository with git's own HTTP backend, to one user. */
function serve(repository, userAndPassword) {
  return listen(async (request, response) => {
    if (request.headers.authorization !== `Basic ${btoa(userAndPassword)}`) {
      response.writeHead(401, { "www-authenticate": "Basic" }).end();
      return;
    }
    await answerAsGit(repository.path, request.url, request, response);
  });
}

async function add(repository, settings) {
  return createProject(await createActor("admin"), { id: newId("project"), repository, settings });
}

test("a URL's password fetches and pushes, and is in no argument or file", async () => {
  const saved = path.join(scratchFolder(), "saved");
  writeFileSync(`${saved}.config`, `[credential]\nhelper = store --file ${saved}\n`);
  vi.stubEnv("GIT_CONFIG_GLOBAL", `${saved}.config`);
  const repository = createRepository(undefined, "trunk");
  const host = await serve(repository, `me:${PASSWORD}`);
  const { id } = await add(`http://me:${encodeURIComponent(PASSWORD)}@${host}/.git`);
  const project = await loadProject(db(), id);
  expect(project).toMatchObject({ repository: `http://${host}/.git`, targetBranch: "trunk" });

  const tip = repository.commit({ "a.txt": "a" });
  expect(await fetchTarget(project)).toBe(tip);
  await git(["push", "--", project.repository, `${tip}:refs/heads/copy`], remoteOptions(project));
  expect(repository.git("rev-parse", "copy")).toBe(tip);

  const forms = [PASSWORD, encodeURIComponent(PASSWORD), project.credentials];
  const commands = vi.mocked(runByDeputy).mock.calls.flatMap(([{ argv }]) => argv);
  expect(commands).toContain("fetch");
  expect(commands.filter((argument) => forms.some((form) => argument.includes(form)))).toEqual([]);
  expect(spawnSync("grep", ["-rlF", ...forms.flatMap((form) => ["-e", form]), dataPath()]).status).toBe(1);
  expect(existsSync(saved)).toBe(false);
  expect(maskSecrets(PASSWORD)).toBe("[masked]");
});

test("a token works in place of the user name", async () => {
  const token = "token-0123456789-0123456789";
  const project = await add(`http://${token}@${await serve(createRepository(), `${token}:`)}/.git`);
  expect([project.targetBranch, maskSecrets(token)]).toEqual(["main", "[masked]"]);
});

test("a wrong password is refused without being repeated", async () => {
  const host = await serve(createRepository(), "me:right");
  await expect(add(`http://me:wrong@${host}/.git`)).rejects.toMatchObject({
    code: "invalid_input",
    message: expect.stringMatching(/^repository: (?!.*wrong).*Authentication failed/s),
  });
});

test("a redirect does not carry the password to another server", async () => {
  const other = await serve(createRepository(), "me:right");
  const host = await listen((request, response) => {
    response.writeHead(302, { location: `http://${other}${request.url}` }).end();
  });
  await expect(add(`http://me:right@${host}/.git`)).rejects.toThrow("could not read Username");
});

test("credentials outlive an edit that repeats the address, and not a new address", async () => {
  const repository = createRepository();
  const project = await add(`http://me:right@${await serve(repository, "me:right")}/.git`);
  const admin = await createActor("admin");
  await updateProject(admin, { id: project.id, repository: project.repository });
  expect((await loadProject(db(), project.id)).credentials).toBe("me:right");
  await expect(updateProject(admin, { id: project.id, settings: { copy_files: [".env"] } })).rejects.toThrow(
    "settings.copy_files",
  );
  await updateProject(admin, { id: project.id, repository: repository.path });
  expect((await loadProject(db(), project.id)).credentials).toBeNull();
});

test("stored passwords are masked from start-up, even beside one that cannot be read", async () => {
  const row = { repository: "https://example.com/app", targetBranch: "main", settings: "{}" };
  const data = [
    { ...row, id: "a", credentials: "damaged" },
    { ...row, id: "b", credentials: seal("me:from-an-earlier-start") },
  ];
  await transact((tx) => tx.project.createMany({ data }));
  await rememberProjectSecrets();
  expect(maskSecrets("from-an-earlier-start")).toBe("[masked]");
});
