import type { GitHubClient } from "./client";
import { annotations, type CheckRun, checkRuns, statuses } from "./replies";

export type FailedCheck = { name: string; report: string };

/** A check that was cancelled, or that waits for a person's action, says nothing about the change. */
const FAILED_RUN = ["failure", "timed_out"];
const FAILED_STATUS = ["failure", "error"];

const MOST_CHECKS = 10;

function lines(...parts: (string | null)[]): string {
  return parts.filter(Boolean).join("\n");
}

async function describeRun(client: GitHubClient, run: CheckRun): Promise<FailedCheck> {
  const { title, summary, text, annotations_count } = run.output;
  const notes = annotations_count > 0 ? await client.get(`/check-runs/${run.id}/annotations`, annotations) : [];
  const located = notes.map(({ path, start_line, message }) => `${path}, line ${start_line}: ${message ?? ""}`);
  return { name: run.name, report: lines(run.conclusion, title, summary, text, ...located, run.html_url) };
}

/** GitHub has two kinds of check, and answers with the latest result of each. */
export async function failedChecks(client: GitHubClient, commit: string): Promise<FailedCheck[]> {
  const runs = await client.list(`/commits/${commit}/check-runs`, checkRuns);
  const failed: FailedCheck[] = [];
  for (const run of runs.filter(({ conclusion }) => FAILED_RUN.includes(conclusion ?? "")).slice(0, MOST_CHECKS)) {
    failed.push(await describeRun(client, run));
  }
  const reported = (await client.list(`/commits/${commit}/status`, statuses))
    .filter(({ state }) => FAILED_STATUS.includes(state))
    .map(({ context, state, description, target_url }) => ({
      name: context,
      report: lines(state, description, target_url),
    }));
  return [...failed, ...reported.slice(0, MOST_CHECKS)];
}
