// One goal whose every text is hostile, followed into each place where the server or `reins` writes it.
import { existsSync } from "node:fs";
import path from "node:path";
import * as fc from "fast-check";
import { beforeAll, expect, test, vi } from "vitest";
import type { Actor } from "@/lib/access/actor";
import { describeEvent } from "@/lib/cli/commands/describe-event";
import { describeProposal, patchLines } from "@/lib/cli/commands/describe-proposal";
import { showAnswer } from "@/lib/cli/show-answer";
import { print } from "@/lib/cli/terminal";
import { transact } from "@/lib/platform/db/transact";
import { git } from "@/lib/platform/git/run-git";
import { asDownload } from "@/lib/platform/http/download";
import { commitMessage } from "@/lib/proposals/commit-message";
import { describeProposal as describePullRequest } from "@/lib/proposals/pull-requests/describe";
import type { ProposalDetail } from "@/lib/proposals/schema";
import { createActor } from "@/lib/testing/database";
import { createRepository } from "@/lib/testing/repository";
import {
  addProject,
  eventsOf,
  named,
  propose,
  quiet,
  reins,
  reinsAs,
  type TestProject,
  withRuntime,
} from "@/lib/testing/runtime";

withRuntime();

const ESCAPES = "\u001b[2J\u001b]0;title\u0007\u009b31m\r\u202e";
const TITLE = "=1+1 --force <b>bold</b> @example/team [skip ci]";
const NAME = "+Lead <lead@example.com>\u202e";
const NOTES = ' \t@SUM(1);=2+2"\r\n-3';
const BRANCH = "--upload-pack=false";

const SUMMARY = `Done ${ESCAPES} ![](https://example.com/pixel.png) <img src=x> \`\`\` [CI skip]

diff --git a/smuggled b/smuggled
new file mode 100644
--- /dev/null
+++ b/smuggled
@@ -0,0 +1 @@
+smuggled

Approved-by: Someone else
Co-authored-by : Another <another@example.com>`;

const FILES = ["--output=written", "-R", ":(exclude)x", "*", 'quote";name.txt', "line\nbreak", "\u001b[2Jclear"];

let project: TestProject;
let proposal: ProposalDetail;
let reviewer: Actor;

beforeAll(async () => {
  // Git's own commands refuse to make such a branch, but a repository can hold one, as its default too.
  const repository = createRepository();
  repository.git("update-ref", `refs/heads/${BRANCH}`, "HEAD");
  repository.git("symbolic-ref", "HEAD", `refs/heads/${BRANCH}`);
  project = await addProject({}, repository);
  const toolCalls = FILES.map((file, index) => ({
    name: "write_file",
    input: { path: file, content: `file ${index} ${ESCAPES}\n` },
  }));
  const script = ({ messages }) => (messages.at(-1).role === "user" ? { toolCalls } : { text: SUMMARY });
  const { id } = await propose(project, script, { title: TITLE });
  reviewer = { ...(await createActor("reviewer")), name: NAME };
  await transact((tx) => tx.user.update({ where: { id: reviewer.id }, data: { name: NAME } }));
  await reinsAs(reviewer).proposals.approve({ ...named(await reins.proposals.get({ id })), notes: NOTES });
  await quiet();
  proposal = await reins.proposals.get({ id });
});

test("no name of a branch or a file is an option or a pattern to git", async () => {
  expect(proposal).toMatchObject({ status: "applied", target_branch: BRANCH });
  const landed = project.repository.git("ls-tree", "-z", "--name-only", `refs/heads/${BRANCH}`).split("\0");
  expect(landed).toEqual(expect.arrayContaining(FILES));
  for (const [index, file] of FILES.entries()) {
    const range = { id: project.id, from: proposal.base_commit, to: proposal.commit };
    const { patch } = await reins.projects.diff({ ...range, path: file });
    expect(patch.match(/file \d /g)).toEqual([`file ${index} `]);
  }
  expect([project.repository.path, "."].filter((folder) => existsSync(path.join(folder, "written")))).toEqual([]);
  await expect(reins.projects.update({ id: project.id, target_branch: "--force" })).rejects.toThrow();
});

test("a landed commit has only Reins's trailers, names its approver's own address, and skips no CI", () => {
  const show = (format) => project.repository.git("log", "-1", `--format=${format}`, "HEAD");
  const names = show("%(trailers:only,keyonly)").split("\n");
  expect(names).toEqual(["Reins-Goal", "Reins-Proposal", "Reins-Run", "Reins-Proof", "Approved-by"]);
  expect(show("%(trailers:key=Approved-by,valueonly)")).toBe(`+Lead lead@example.com <${reviewer.email}>`);
  expect(show("%B")).not.toMatch(/\[skip ci\]|\[ci skip\]|[^\P{Cc}\n\t]/iu);
});

test("a diff in a summary is not applied when the commit travels as a mail", async () => {
  const copy = createRepository();
  const input = `${project.repository.git("format-patch", "--stdout", "-1", "HEAD")}\n`;
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  await git([...identity, "am", "--keep-cr"], { cwd: copy.path, input });
  expect(copy.git("rev-parse", "HEAD^{tree}")).toBe(project.repository.git("rev-parse", "HEAD^{tree}"));
});

test("git finds no trailer in any title and body", async () => {
  const piece = fc.constantFrom("Signed-off-by", "Key", ":", " ", "\t", "\n", "\n\n", "\r", "\0", "\u2028", "#", "---");
  const text = fc.array(piece).map((pieces) => pieces.join(""));
  const property = fc.property(text, text, async (title, body) => {
    const input = commitMessage(`Title${title}`, body, [["Own", "yes"]]);
    expect(await git(["interpret-trailers", "--parse"], { input })).toBe("Own: yes");
  });
  await fc.assert(property, { numRuns: 40 });
});

test("a pull request mentions nobody, and holds the summary in a code block", () => {
  const { title, body } = describePullRequest({ ...proposal, runIds: "[]" }, null);
  expect(title).not.toContain("@example");
  const [before, inside, after] = body.split("````");
  expect(inside).toContain("<img src=x>");
  expect(before + after).not.toMatch(/<img|!\[|@/);
});

test("no cell of the audit's CSV is a formula, whether it is split at commas or at semicolons", async () => {
  const csv = await new Response((await reins.audit.export({ goal_id: proposal.goal_id })).body).text();
  expect(csv).toContain(`"'=1+1 --force`);
  expect(csv).toContain(`"'+Lead`);
  expect(csv).toContain(`"'@SUM(1);'=2+2"" -3"`);
  expect(csv.split(/","|;|\r\n/).filter((cell) => /^[\s"]*[=+\-@]/.test(cell))).toEqual([]);
});

test("nothing that `reins` prints can act on a terminal", async () => {
  const patch = await (await reins.proposals.diff({ id: proposal.id })).text();
  const events = await eventsOf(proposal.goal_id);
  const answers = [proposal, await reins.audit.list({}), await reins.runs.steps({ id: proposal.run_ids[0] })];
  const write = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  print([...describeProposal(proposal), ...patchLines(patch), ...events.flatMap((one) => describeEvent(one, TITLE))]);
  for (const answer of answers) {
    showAnswer(answer, {});
    showAnswer(answer, { json: true });
  }
  const printed = write.mock.calls.map(([text]) => text).join("");
  write.mockRestore();
  expect(printed).toContain("\\u001b[2Jclear");
  expect(printed).not.toMatch(/[^\P{Cc}\n\t]|\p{Bidi_Control}/u);
});

test("a download is named by its id, and no name can add to its header", async () => {
  expect((await reins.proposals.diff({ id: proposal.id })).name).toBe(`${proposal.id}.diff`);
  await fc.assert(
    fc.property(fc.string({ unit: "binary" }), fc.constantFrom(...FILES), (start, end) => {
      const { headers } = asDownload(start + end, "text/csv", new ReadableStream());
      expect(new Headers(headers).get("content-disposition")).toMatch(/^attachment; filename="[\w.-]+"$/);
    }),
  );
});
