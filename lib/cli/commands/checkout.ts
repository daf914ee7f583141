import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { devNull } from "node:os";
import path from "node:path";
import { Command } from "commander";
import { gitUrl, proposalRef } from "@/lib/api/addresses";
import { ReinsError } from "@/lib/base/errors";
import { shortHash } from "@/lib/base/hashes";
import { oneLine } from "@/lib/base/text";
import { type GitOptions, tryGit } from "@/lib/platform/git/run-git";
import type { ProposalDetail } from "@/lib/proposals/schema";
import type { Client } from "../client";
import { serverUrl } from "../connection";
import { askGit, withToken } from "../local-repository";
import type { Format } from "../show-answer";
import { print, printJson, toned } from "../terminal";
import { proposalMeant } from "./approve";

type Options = Format & { branch?: string; into?: string };

/** A repository may keep its hooks among its files, and nobody has reviewed these yet. */
const NO_HOOKS = ["-c", `core.hooksPath=${devNull}`];

async function mustGit(args: string[], cwd: string, options: GitOptions = { userConfig: true }): Promise<void> {
  const { exitCode, stderr } = await tryGit([...NO_HOOKS, ...args], { ...options, cwd });
  if (exitCode !== 0) {
    throw new ReinsError("conflict", `The proposal is not checked out. Git said: ${stderr}`);
  }
}

async function refuseUnrelated(folder: string, { commit, project_id }: ProposalDetail): Promise<void> {
  const hasHistory = await askGit(["rev-parse", "--verify", "--quiet", "HEAD"], folder);
  const isShallow = (await askGit(["rev-parse", "--is-shallow-repository"], folder)) === "true";
  if (hasHistory && !isShallow && !(await askGit(["merge-base", "HEAD", commit], folder))) {
    const advice = "Run this in a clone of it, or name a new folder with --into.";
    throw new ReinsError("conflict", `This repository shares no history with the project ${project_id}. ${advice}`);
  }
}

async function switchTo(
  proposal: ProposalDetail,
  folder: string,
  branch?: string,
  fetchFlags: string[] = [],
): Promise<void> {
  const fetch = ["fetch", "--quiet", "--no-tags", "--no-recurse-submodules", ...fetchFlags];
  await mustGit([...fetch, gitUrl(serverUrl(), proposal.project_id), proposalRef(proposal.id)], folder, withToken());
  await refuseUnrelated(folder, proposal);
  const place = branch === undefined ? "--detach" : `--create=${branch}`;
  await mustGit(["switch", "--quiet", "--no-overwrite-ignore", place, proposal.commit], folder);
}

/** A failure takes the new repository away again, or it would stand in the way of the next try. */
async function switchInNew(proposal: ProposalDetail, folder: string, branch?: string): Promise<void> {
  const existed = existsSync(folder);
  if (existed && (!statSync(folder).isDirectory() || readdirSync(folder).length > 0)) {
    const advice = "Run this inside a clone, or name a new folder with --into.";
    throw new ReinsError("conflict", `${folder} is not an empty folder. ${advice}`);
  }
  const format = proposal.commit.length === 64 ? "sha256" : "sha1";
  await mustGit(["init", "--quiet", `--object-format=${format}`, "--", folder], process.cwd());
  try {
    await switchTo(proposal, folder, branch, ["--update-shallow"]);
  } catch (error) {
    rmSync(existed ? path.join(folder, ".git") : folder, { recursive: true, force: true });
    throw error;
  }
}

async function checkout(reins: Client, given: string | undefined, { into, branch, json }: Options): Promise<void> {
  const proposal = await proposalMeant(reins, given);
  const { id, commit, project_id, title } = proposal;
  const here = into === undefined ? await askGit(["rev-parse", "--show-toplevel"]) : null;
  const folder = here ?? path.resolve(into ?? project_id);
  await (here ? switchTo(proposal, folder, branch) : switchInNew(proposal, folder, branch));
  if (json) {
    printJson({ id, commit, folder, branch: branch ?? null });
    return;
  }
  print([[`${folder} is at ${shortHash(commit)}: `, toned("bold", oneLine(title))]]);
  print(here ? [toned("dim", "Go back with: git checkout -")] : []);
}

export function checkoutCommand(reins: Client): Command {
  return new Command("checkout")
    .description("Fetch a proposal and check it out, to try it")
    .argument("[proposal]", "A proposal or its goal. By default, the only one that waits for review")
    .option("-b, --branch <name>", "Put it on a new branch")
    .option("--into <folder>", "Use a new folder. Outside a repository, one is named after the project")
    .action((given: string | undefined, _, command: Command) => checkout(reins, given, command.optsWithGlobals()));
}
