import { once } from "node:events";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { text } from "node:stream/consumers";
import { Command } from "commander";
import { ReinsError } from "@/lib/base/errors";
import { shortHash } from "@/lib/base/hashes";
import { readPages } from "@/lib/base/read-pages";
import type { ProposalDetail } from "@/lib/proposals/schema";
import type { Client } from "../client";
import { exitCodes } from "../exit-codes";
import type { Format } from "../show-answer";
import { print, printable, printJson, remark } from "../terminal";
import { describeProposal, destinationOf, patchLines } from "./describe-proposal";
import { inboxLines } from "./inbox";

type Options = Format & { commit?: string; notes?: string };

/** The proposal that is named, or else the only one that waits for review, in the goal that is named or anywhere. */
export async function proposalMeant(reins: Client, given: string | undefined): Promise<ProposalDetail> {
  if (given !== undefined && !given.startsWith("goal_")) {
    return reins.proposals.get({ id: given });
  }
  const waiting = (await readPages(reins.inbox.list)).filter(
    ({ kind, goal_id }) => (kind === "review" || kind === "countdown") && (given === undefined || goal_id === given),
  );
  const [only, ...others] = waiting;
  if (!only) {
    throw new ReinsError("not_found", "No proposal waits for review. See what does with: reins inbox");
  }
  if (others.length > 0) {
    remark([...inboxLines(waiting), ""]);
    throw new ReinsError("invalid_input", `${waiting.length} proposals wait for review. Name one.`);
  }
  return reins.proposals.get({ id: only.id });
}

function requireCommit({ id, commit }: ProposalDetail, given: string): void {
  if (!/^[0-9a-f]{7,64}$/i.test(given)) {
    throw new ReinsError("invalid_input", "--commit: Give at least 7 characters of the commit that you reviewed.");
  }
  if (!commit.startsWith(given.toLowerCase())) {
    throw new ReinsError("conflict", `This proposal's commit is not ${given}. Review it with: reins approve ${id}`);
  }
}

/** Ctrl-C and Ctrl-D answer with nothing. */
async function ask(question: string): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr, prompt: printable(question) });
  terminal.prompt();
  const [answer = ""] = await Promise.race([once(terminal, "line"), once(terminal, "close")]);
  terminal.close();
  return String(answer).trim().toLowerCase();
}

async function confirm(reins: Client, proposal: ProposalDetail): Promise<boolean> {
  const { id, commit } = proposal;
  const short = shortHash(commit);
  remark(describeProposal(proposal));
  if (!process.stdin.isTTY) {
    const command = `reins approve ${id} --commit ${short}`;
    throw new ReinsError("invalid_input", `There is no terminal to ask on. To approve this commit, run: ${command}`);
  }
  const question = `Approve ${short} for ${destinationOf(proposal)}? (y)es, (n)o, (d)iff: `;
  let answer = await ask(question);
  while (answer === "d" || answer === "diff") {
    const patch = await reins.proposals.diff({ id });
    remark(patch instanceof Readable ? [...patchLines(await text(patch)), ""] : []);
    answer = await ask(question);
  }
  return answer === "y" || answer === "yes";
}

async function approve(reins: Client, given: string | undefined, options: Options): Promise<void> {
  const proposal = await proposalMeant(reins, given);
  const { id, commit, status, apply_at } = proposal;
  if (options.commit !== undefined) {
    requireCommit(proposal, options.commit);
  } else if (status !== "pending" && apply_at === null) {
    throw new ReinsError("conflict", `This proposal is ${status}. See what waits with: reins inbox`);
  } else if (!(await confirm(reins, proposal))) {
    remark([`Not approved. To send it back: reins proposal request-changes ${id} --commit ${commit} --notes TEXT`]);
    process.exitCode = exitCodes.failed;
    return;
  }
  const approved = await reins.proposals.approve({ id, commit, notes: options.notes });
  if (options.json) {
    printJson(approved);
  } else {
    print([`Approved ${shortHash(commit)} for ${destinationOf(proposal)}.`]);
    print([`See it land with: reins watch ${proposal.goal_id}`]);
  }
}

export function approveCommand(reins: Client): Command {
  return new Command("approve")
    .description("Read a proposal, and approve the commit that you were shown")
    .argument("[proposal]", "A proposal or its goal. By default, the only one that waits for review")
    .option("--commit <hash>", "Approve without asking, if this is the proposal's commit")
    .option("--notes <text>", "Kept with the approval")
    .action((given: string | undefined, _, command: Command) => approve(reins, given, command.optsWithGlobals()));
}
