import { once } from "node:events";
import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { commandFor, createConfinement, needsSandbox } from "@/lib/testing/commands";
import { scratchFolder } from "@/lib/testing/repository";
import { dataPath } from "../config";
import type { Confinement } from "./command";
import { runCommand } from "./run-command";

beforeEach(needsSandbox);
afterEach(() => vi.unstubAllEnvs());

async function run(script: string, confinement: Partial<Confinement> = {}) {
  return (await runCommand(commandFor(script, { confinement: createConfinement(confinement) }))).output;
}

function plant(file: string, content = "") {
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, content, { mode: 0o755 });
  return file;
}

async function seen(files: string[], readablePaths: string[] = []) {
  const output = await run(`for file in ${files.join(" ")}; do [ -e $file ] && echo $file; done`, { readablePaths });
  return output.split("\n").slice(0, -1);
}

function newHome() {
  const home = scratchFolder();
  vi.stubEnv("HOME", home);
  return home;
}

describe("files", () => {
  test("the system is there, and the data folder, the home folder and other people's files are not", async () => {
    const hidden = [plant(dataPath("keys/master.key")), plant(`${newHome()}/.ssh/id`), plant(`${scratchFolder()}/a`)];
    const system = ["/bin/sh", "/usr/bin/env", "/etc/passwd"];
    expect(await seen([...hidden, "/etc/shadow", "/etc/ssh", "/etc/ssl/private", "/run", ...system])).toEqual(system);
  });

  test("a readable folder above the data and home folders does not open them, by any name", async () => {
    const alias = `${scratchFolder()}/alias`;
    symlinkSync(tmpdir(), alias);
    const [key, id, open] = [dataPath("keys/master.key"), `${newHome()}/.ssh/id`, `${scratchFolder()}/a`];
    const files = [key, id, open].map((file) => plant(file));
    const aliased = files.map((file) => file.replace(tmpdir(), alias));
    expect(await seen([...files, ...aliased], [alias])).toEqual([open, aliased[2]]);
    expect(await seen([key, id], ["/"])).toEqual([]);
  });

  test("an admin may open the home folder, but not the data folder", async () => {
    vi.stubEnv("HOME", tmpdir());
    const [key, notes] = [plant(dataPath("keys/master.key")), plant(`${tmpdir()}/notes`)];
    expect(await seen([key, notes], [tmpdir(), dataPath(), `${tmpdir()}/missing`])).toEqual([notes]);
  });

  test("a readable folder inside the data folder is seen alone, and cannot be written", async () => {
    const [object, config] = [plant(dataPath("store/objects/a")), plant(dataPath("store/config"))];
    const readablePaths = [dataPath("store/objects")];
    expect(await seen([object, config], readablePaths)).toEqual([object]);
    expect(await run(`touch ${object} ../beside`, { readablePaths })).toMatch(/Read-only.*\n.*Read-only/);
  });

  test("a workspace that is named through a link works under that name", async () => {
    const { workspace } = createConfinement();
    const alias = `${newHome()}/data`;
    symlinkSync(dataPath(), alias);
    const linked = workspace.replace(dataPath(), alias);
    expect(await run(`touch ${linked}/made; ls`, { workspace: linked })).toBe("made\n");
  });

  test("/tmp is the command's own", async () => {
    const file = `${scratchFolder()}/made`;
    expect(await run(`mkdir -p ${path.dirname(file)} && echo text > ${file} && cat ${file}`)).toBe("text\n");
    expect(existsSync(file)).toBe(false);
  });
});

describe("environment", () => {
  test("no process in sight has the server's environment, or any capability", async () => {
    vi.stubEnv("SERVER_ONLY", "value-of-the-server");
    const output = await run("cat /proc/[0-9]*/environ /proc/self/status");
    expect(output).toContain("TERM=dumb");
    expect(output).not.toMatch(/SERVER_ONLY|REINS_DATA_DIR/);
    expect(output).toMatch(/CapEff:\s0+\n/);
  });

  test("the channel to the server is closed before the command starts", async () => {
    for (const allowedHosts of [[], ["nowhere.invalid"]]) {
      expect(await run("ls /proc/1/fd", { allowedHosts })).toBe("0\n1\n2\n3\n");
    }
  });

  test("a toolchain in the home folder works once it is readable, and is unheard of until then", async () => {
    const home = newHome();
    plant(`${home}/.pyenv/shims/snake`, "#!/bin/sh\necho $PYENV_ROOT\n");
    vi.stubEnv("PYENV_ROOT", undefined);
    vi.stubEnv("SSL_CERT_FILE", plant(`${home}/ca.pem`));
    vi.stubEnv("PATH", `${home}/.pyenv/shims:${process.env.PATH}`);
    expect(await run("snake", { readablePaths: [`${home}/.pyenv`] })).toBe(`${home}/.pyenv\n`);
    expect(await run("env")).not.toContain(home);
  });
});

describe("network", () => {
  async function serve(host: string, answer: RequestListener) {
    const handler = vi.fn(answer);
    const server = createServer(handler).listen(0, host);
    onTestFinished(() => void server.close());
    await once(server, "listening");
    return { handler, address: `${host}:${(server.address() as AddressInfo).port}` };
  }

  const node = (program: string) => `${process.execPath} -e '${program}'`;
  const fetchDirectly = (address: string) =>
    node(`fetch("http://${address}").then((r) => r.text()).then(console.log, (e) => console.log(e.cause.code))`);

  /** Answers as a git server with one branch, since git is a client that heeds the proxy variables. */
  const refs: RequestListener = (request, response) =>
    response.end(
      request.url?.includes("info/refs") ? `${"a".repeat(40)}\trefs/heads/main\n` : "ref: refs/heads/main\n",
    );

  test("a server on the host cannot be reached directly", async () => {
    const { handler, address } = await serve("127.0.0.1", (_request, response) => response.end());
    expect(await run(fetchDirectly(address))).toBe("ECONNREFUSED\n");
    expect(handler).not.toHaveBeenCalled();
  });

  test("an allowed host is reached through the proxy", async () => {
    const { address } = await serve("127.0.0.2", refs);
    expect(await run(`git ls-remote http://${address}/a.git`, { allowedHosts: [address] })).toContain(
      "refs/heads/main",
    );
  });

  test("a refusal names allowed_hosts, even when the client says nothing", async () => {
    const { handler, address } = await serve("127.0.0.2", refs);
    const other = await serve("127.0.0.3", refs);
    expect(await run(`git ls-remote https://${address}/a.git 2>/dev/null`, { allowedHosts: [other.address] })).toBe(
      `\n[Reins refused a connection to ${address}. An admin can add it to the project's allowed_hosts.]`,
    );
    expect(handler).not.toHaveBeenCalled();
  });

  test("with no host allowed, only a command that tries the network hears of allowed_hosts", async () => {
    expect(await run("git ls-remote https://nowhere.invalid/a.git 2>/dev/null")).toMatch(/^\n\[.*allowed_hosts\.\]$/);
    expect(await run("false")).toBe("");
  });

  test("allowed ports of the host's loopback answer at the same address", async () => {
    const first = await serve("127.0.0.1", (_request, response) => response.end("first"));
    const second = await serve("127.0.0.1", (_request, response) => response.end("second"));
    const allowedHosts = [first.address, second.address.replace("127.0.0.1", "localhost")];
    expect(await run(allowedHosts.map(fetchDirectly).join(";"), { allowedHosts })).toBe("first\nsecond\n");
  });

  test("a command reaches a server of its own", async () => {
    const server = node(`http.createServer((_, r) => r.end("${"a".repeat(40)}\\trefs/heads/own\\n"))
      .listen(3000, "127.0.0.1", () => fs.writeFileSync("up", ""))`);
    const script = `${server} & until [ -e up ]; do sleep 0.01; done; git ls-remote http://localhost:3000/a.git`;
    expect(await run(script)).toContain("refs/heads/own");
  });
});
