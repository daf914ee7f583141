import { Command } from "commander";
import { ReinsError } from "@/lib/base/errors";
import { shortHash } from "@/lib/base/hashes";
import { formatUsd } from "@/lib/base/money";
import { readPages } from "@/lib/base/read-pages";
import { oneLine } from "@/lib/base/text";
import type { Client } from "../client";
import { serverUrl } from "../connection";
import { askGit } from "../local-repository";
import type { Format } from "../show-answer";
import { statusSpan } from "../table";
import { type Line, print, printJson, quoted, toned } from "../terminal";
import { evidenceLines } from "./describe-proposal";

/** A team's commit can have thousands of runs behind it. */
const SHOWN_RUNS = 20;

async function commitMeant(given: string): Promise<string> {
  const [, file, line] = /^(.+):(\d+)$/.exec(given) ?? [];
  if (file === undefined) {
    const known = await askGit(["rev-parse", "--verify", "--quiet", "--end-of-options", `${given}^{commit}`]);
    return known ?? given;
  }
  const blamed = (await askGit(["blame", "--porcelain", `-L${line},${line}`, "--", file]))?.split(" ", 1)[0];
  if (!blamed || /^0+$/.test(blamed)) {
    throw new ReinsError("not_found", `Git knows no commit for line ${line} of ${file}. Check the path and the line.`);
  }
  return blamed;
}

async function runLine(reins: Client, id: string): Promise<Line> {
  const [run, proof] = await Promise.all([reins.runs.get({ id }), reins.proofs.get({ id })]);
  const revision = shortHash(run.revision);
  const verdict = proof.signature_valid ? statusSpan(proof.verification) : toned("red", "its signature is not valid");
  return [`  ${id}  ${run.agent_id} at ${revision}, cost ${formatUsd(run.cost_usd)}, `, verdict];
}

function section(heading: string, lines: Line[]): Line[] {
  return lines.length > 0 ? ["", toned("dim", heading), ...lines] : [];
}

async function why(reins: Client, given: string, { json }: Format): Promise<void> {
  const trace = await reins.proposals.trace({ commit: await commitMeant(given) });
  if (json) {
    printJson(trace);
    return;
  }
  const { commit, title, goal_id, proposal_id, approved_by, proofs } = trace;
  const [goal, proposal, events, runs] = await Promise.all([
    reins.goals.get({ id: goal_id }),
    reins.proposals.get({ id: proposal_id, omit: "files" }),
    readPages((page) => reins.goals.events({ id: goal_id, ...page })),
    Promise.all(proofs.slice(0, SHOWN_RUNS).map(({ run_id }) => runLine(reins, run_id))),
  ]);
  const steering = events.flatMap((event) =>
    event.type === "steering.received" ? `  ${event.data.source}: ${oneLine(event.data.feedback).slice(0, 200)}` : [],
  );
  const more = proofs.length > SHOWN_RUNS ? [`  And ${proofs.length - SHOWN_RUNS} more.`] : [];
  print([
    [`${shortHash(commit)} `, toned("bold", oneLine(title)), proposal.status === "reverted" ? " (reverted)" : ""],
    ...section(`${goal.owner.name} asked`, quoted(goal.objective, "  │ ")),
    ...section("The agent said", quoted(proposal.summary, "  │ ")),
    ...section("Feedback on the way", steering),
    ...section("Checks", evidenceLines(proposal.evidence)),
    ...section("Runs and their proofs", [...runs, ...more]),
    ...section("Approved by", approved_by ? [`  ${oneLine(approved_by)}`] : []),
    "",
    toned("dim", `${serverUrl()}/reviews/${proposal_id}`),
  ]);
}

export function whyCommand(reins: Client): Command {
  return new Command("why")
    .description("Say who asked for a landed commit, what checked it and who approved it")
    .argument("<commit>", "A hash or, inside a repository, a name such as HEAD or a line such as src/app.ts:42")
    .action((given: string, _, command: Command) => why(reins, given, command.optsWithGlobals()));
}
