import { shortHash } from "@/lib/base/hashes";
import { oneLine, plural } from "@/lib/base/text";
import type { ChangedFile, Evidence, ProposalDetail } from "@/lib/proposals/schema";
import { type Line, quoted, type Tone, toned } from "../terminal";

const SHOWN_FILES = 50;

export function evidenceLines(evidence: Evidence[]): Line[] {
  if (evidence.length === 0) {
    return [toned("yellow", "  No build or test ran on it.")];
  }
  return evidence.map(({ kind, command, exit_code }) => [
    exit_code === 0 ? toned("green", "  passed  ") : toned("red", "  failed  "),
    `${kind}: ${oneLine(command)}`,
  ]);
}

function fileLine({ path, old_path, status, additions, deletions, binary }: ChangedFile): Line {
  const name = (old_path ? `${old_path} → ${path}` : path).replaceAll("\n", "\\n");
  const size = binary ? ["binary"] : [toned("green", `+${additions}`), " ", toned("red", `-${deletions}`)];
  return [toned("dim", `  ${status.padEnd(10)}`), `${name}  `, ...size];
}

/** Where approval takes it. */
export function destinationOf({ branch, target_branch }: ProposalDetail): string {
  return { target: target_branch, candidate: "the candidate branch", staging: "its team's work" }[branch];
}

/** What the review page leads with: the evidence, what to look at twice, and the files. */
export function describeProposal(proposal: ProposalDetail): Line[] {
  const { id, title, summary, commit, project_id, evidence, flags, needs_person, files, reviews, scripted } = proposal;
  const cautions = [needs_person ?? [], flags.map(({ path, message }) => `${path}: ${message}`)].flat();
  const hidden = files.length - SHOWN_FILES;
  return [
    [toned("bold", oneLine(title)), scripted ? " (scripted)" : ""],
    toned("dim", `${id}, commit ${shortHash(commit)}, for ${destinationOf(proposal)} of ${project_id}`),
    "",
    ...quoted(summary, "  │ "),
    "",
    ...evidenceLines(evidence),
    ...reviews.map(({ author, verdict, notes }) => `  ${oneLine(`${author}: ${verdict}. ${notes ?? ""}`)}`),
    ...cautions.map((caution) => toned("yellow", `  ${oneLine(caution)}`)),
    "",
    ...files.slice(0, SHOWN_FILES).map(fileLine),
    ...(hidden > 0 ? [`  And ${plural(hidden, "more file")}.`] : []),
    "",
  ];
}

const toneOfSign: Record<string, Tone> = { "+": "green", "-": "red", "@": "dim", d: "bold" };

export function patchLines(patch: string): Line[] {
  return quoted(patch, "").map((line) => toned(toneOfSign[line.charAt(0)], line));
}
