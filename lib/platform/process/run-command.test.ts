import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import * as fc from "fast-check";
import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { limits } from "@/lib/base/limits";
import { commandFor, needsSandbox } from "@/lib/testing/commands";
import { uniqueSleep } from "@/lib/testing/unique-sleep";
import { rememberSecret } from "../masking";
import type { Command } from "./command";
import { runCommand } from "./run-command";
import { quote } from "./shell";

afterEach(() => vi.unstubAllEnvs());

describe.each([
  { mode: "sandboxed", unconfined: false },
  { mode: "unconfined", unconfined: true },
])("a $mode command", ({ unconfined }) => {
  beforeEach((context) => (unconfined ? undefined : needsSandbox(context)));
  const run = (script: string, overrides: Partial<Command> = {}) =>
    runCommand(commandFor(script, { unconfined, ...overrides }));

  test("gives its exit code, and both streams in the order written", async () => {
    const result = await run("echo 1; echo 2 >&2; echo 3 > /dev/stdout; echo 4 > /dev/stderr; exit 7");
    expect(result).toMatchObject({ exitCode: 7, output: "1\n2\n3\n4\n", timedOut: false });
  });

  test("runs in the workspace, with a stand-in home and no input", async () => {
    const command = commandFor("cat; touch made ~/cached", { unconfined });
    await runCommand(command);
    expect(readdirSync(command.confinement.workspace)).toEqual(["made"]);
    expect(readdirSync(command.confinement.home)).toEqual(["cached"]);
  });

  test("gets none of the server's environment", async () => {
    vi.stubEnv("SERVER_ONLY", "value-of-the-server");
    const { output } = await run("env");
    expect(output).toContain("CI=1\n");
    expect(output).not.toMatch(/SERVER_ONLY|REINS_|NODE_ENV|NODE_CHANNEL/);
  });

  test("may be longer than one argument can be", async () => {
    const { output } = await run(`wc -c <<'END'\n${"$x'".repeat(100_000)}\nEND`);
    expect(output.trim()).toBe("300001");
  });

  test("reports itself at once, then output while it runs, and never half a secret", async () => {
    rememberSecret("sk-live-0123456789abcdef");
    const reports: string[] = [];
    const script = "printf 'key:\\nsk-live-0123'; until [ -e go ]; do sleep 0.01; done; echo 456789abcdef";
    const command = commandFor(script, { unconfined, onOutput: (latest) => reports.push(latest) });
    const running = runCommand(command);
    await expect.poll(() => reports).toEqual([`$ ${script}\n`, `$ ${script}\nkey:\n`]);
    await run("touch go", { confinement: command.confinement });
    expect((await running).output).toBe("key:\n[masked]\n");
    expect(reports.at(-1)).toBe(`$ ${script}\nkey:\n[masked]\n`);
  });

  test("does not start once cancelled", async () => {
    const cancel = new AbortController();
    const command = commandFor("touch made", { unconfined, signal: cancel.signal });
    const running = runCommand(command);
    cancel.abort(new Error("Cancelled"));
    await expect(running).rejects.toThrow("Cancelled");
    expect(existsSync(`${command.confinement.workspace}/made`)).toBe(false);
  });

  test("is stopped at its time limit", async () => {
    expect(await run("trap '' TERM; sleep 120", { timeoutMs: 50 })).toMatchObject({ exitCode: null, timedOut: true });
  });

  describe.skipIf(process.platform !== "linux")("leaves no process behind", () => {
    /** Only the sandbox can hold a process that starts a session of its own. */
    const twoInBackground = (sleep: string) =>
      `${sleep} & (${unconfined ? "nohup" : "setsid"} ${sleep} >/dev/null 2>&1 &)`;

    /** The kernel empties a sandbox before it ends. A process group has only been sent its signal. */
    const expectNone = (running: () => number) =>
      unconfined ? expect.poll(running).toBe(0) : expect(running()).toBe(0);

    test("when it ends", async () => {
      const { sleep, running } = uniqueSleep();
      const command = commandFor(`${twoInBackground(sleep)}; until [ -e go ]; do sleep 0.01; done`, { unconfined });
      const ended = runCommand(command);
      await expect.poll(running).toBe(2);
      await run("touch go", { confinement: command.confinement });
      expect((await ended).exitCode).toBe(0);
      await expectNone(running);
    });

    test("when it is cancelled", async () => {
      const { sleep, running } = uniqueSleep();
      const cancel = new AbortController();
      const ended = run(`${twoInBackground(sleep)}; ${sleep}`, { signal: cancel.signal });
      await expect.poll(running).toBe(3);
      cancel.abort("Cancelled");
      await expect(ended).rejects.toBe("Cancelled");
      await expectNone(running);
    });

    test("when the server is killed", async () => {
      const { sleep, running } = uniqueSleep();
      const command = commandFor(`${twoInBackground(sleep)}; ${sleep}`, { unconfined });
      const program = `import { runCommand } from "./lib/platform/process/run-command.ts";
        await runCommand(${JSON.stringify(command)});`;
      const server = spawn(process.execPath, ["--import", "tsx", "--input-type", "module", "--eval", program]);
      onTestFinished(() => void server.kill("SIGKILL"));
      await expect.poll(running).toBe(3);
      server.kill("SIGKILL");
      await once(server, "exit");
      await expect.poll(running).toBe(0);
    });
  });
});

test("200 MB of output is cut to its two ends", async () => {
  const script = "echo first; yes 'a line of output' | head -c 200000000; echo last";
  const { output } = await runCommand(commandFor(script, { unconfined: true }));
  expect(output.length).toBeLessThanOrEqual(limits.toolResultChars);
  expect(output).toMatch(/^first\n.*\[1999\d{5} characters left out\].*last\n$/s);
});

test("a character split between two writes stays whole", async () => {
  const { output } = await runCommand(commandFor("printf '\\303'; sleep 0.05; printf '\\251'", { unconfined: true }));
  expect(output).toBe("é");
});

test("a NUL in a script is refused", async () => {
  await expect(runCommand(commandFor("echo \0"))).rejects.toThrow("cannot hold a NUL");
});

test("a quoted word reaches a program as it is", async () => {
  const words = await fc.sample(fc.string({ unit: fc.constantFrom(..."'\"\\$`!*~#= \n-aé") }), { numRuns: 200 });
  const printed = execFileSync("sh", ["-c", `printf '%s\\0' ${words.map(quote).join(" ")}`], { encoding: "utf8" });
  expect(printed.split("\0").slice(0, -1)).toEqual(words);
});
