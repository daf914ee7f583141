import { randomBytes } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "@/lib/testing/repository";
import { runByDeputy } from "./deputy";

const errand = (argv, rest) => ({ argv, cwd: "/", env: { PATH: process.env.PATH }, input: undefined, ...rest });
const sh = (script, rest, signal) => runByDeputy(errand(["sh", "-c", script], rest), signal);

test("each of many programs gets its own input, folder and variables, and gives back its own bytes", async () => {
  const cwd = scratchFolder();
  const inputs = [0, 1, 3_000_000, 70_000].map((size) => randomBytes(size));
  const script = 'cat; echo "$PWD $N" >&2; exit "$N"';
  const outputs = await Promise.all(inputs.map((input, N) => sh(script, { cwd, input, env: { N: String(N) } })));
  for (const [index, { exitCode, stdout, stderr }] of outputs.entries()) {
    expect([exitCode, stdout.equals(inputs[index]), String(stderr)]).toEqual([index, true, `${cwd} ${index}\n`]);
  }
});

test("a program that cannot be started says why, and the next one runs", async () => {
  await expect(runByDeputy(errand(["no-such-program"]))).rejects.toThrow("ENOENT");
  await expect(runByDeputy(errand(["true", "a\0b"]))).rejects.toThrow("null bytes");
  expect((await sh("exit 0", { input: randomBytes(1_000_000) })).exitCode).toBe(0);
});

test("an abort ends the program", async () => {
  const file = path.join(scratchFolder(), "pid");
  const stop = new AbortController();
  const running = sh(`echo $$ > ${file}.new; mv ${file}.new ${file}; exec sleep 600`, {}, stop.signal);
  await expect.poll(() => existsSync(file)).toBe(true);
  stop.abort();
  await expect(running).rejects.toThrow("aborted");
  await expect.poll(() => existsSync(`/proc/${Number(readFileSync(file, "utf8"))}`)).toBe(false);
});

test("a deputy that is killed fails what it was running, and is replaced", async () => {
  await expect(sh("kill -s KILL $PPID")).rejects.toThrow("has ended");
  expect(String((await sh("echo again")).stdout)).toBe("again\n");
});
