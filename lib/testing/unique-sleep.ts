import { execFileSync } from "node:child_process";
import { randomInt } from "node:crypto";

/** A command that no other process on the machine is running, so that its copies can be counted. */
export function uniqueSleep(): { sleep: string; running(): number } {
  const sleep = `sleep 120.${randomInt(1e9)}`;
  const commands = (): string[] => execFileSync("/bin/ps", ["-A", "-o", "args"], { encoding: "utf8" }).split("\n");
  return { sleep, running: () => commands().filter((command) => command.trim() === sleep).length };
}
