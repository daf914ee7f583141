import { stat } from "node:fs/promises";
import path from "node:path";
import { type Grant, loadGrant, NO_GRANT } from "@/lib/agents/harnesses/grants";
import type { Harness } from "@/lib/agents/harnesses/schema";
import { db } from "@/lib/platform/db/connection";
import type { Command, Confinement } from "@/lib/platform/process/command";
import { findProgram } from "@/lib/platform/process/environment";
import { quote } from "@/lib/platform/process/shell";
import { realPathOf } from "@/lib/platform/process/visibility";
import { clearCommand } from "../../commands";
import type { RunSession } from "../../session";
import { type Home, linkSetup, openHome } from "./homes";
import { charge } from "./spend";

/** An outside agent, cleared to run and with its place prepared. */
export type Program = {
  /** The command as its definition gives it. */
  line: string;
  home: Home;
  /** The working folder, as the program sees it. */
  cwd: string;
  /** What a reader of the run should know about the terms that it ran on. */
  terms: string;
  command: Required<Pick<Command, "script" | "variables" | "confinement" | "unconfined" | "timeoutMs">>;
};

/** A session belongs to a folder, and a unit's next run may be lent another. This name is the same for them all. */
const ACP_WORKSPACE = "/run/workspace";

/** The run's own clock ends the program. This is the longest that a timer can be set for. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;

export async function prepareProgram(session: RunSession, harness: Harness): Promise<Program> {
  const { run, project, history } = session;
  const line = harness.command.map(quote).join(" ");
  const unconfined = await clearCommand({ project, askerId: run.id, simulation: run.simulation }, "harness", line);
  const workspace = project && (await session.workspace());
  await charge(session, "started");

  const home = await openHome(run, { fresh: history.every(({ content }) => content.kind !== "session") });
  if (workspace) {
    await linkSetup(home, workspace.confinement.home);
  }
  const whole = await loadGrant(db(), run.agentId);
  const grant = run.simulation && !whole.in_simulations ? { ...NO_GRANT, readable_paths: whole.readable_paths } : whole;
  const words = await locate(harness.command);
  const shown = [home.given, ...grant.readable_paths, ...(await filesOf(words))];
  const projectHosts = run.simulation ? [] : (workspace?.confinement.allowedHosts ?? []);
  const confinement: Confinement = {
    workspace: workspace?.path ?? home.files,
    workspaceAlias: harness.kind === "acp" && !unconfined ? ACP_WORKSPACE : undefined,
    home: home.home,
    readablePaths: [...(workspace?.confinement.readablePaths ?? []), ...shown],
    writablePaths: workspace ? [workspace.confinement.home] : [],
    allowedHosts: [...projectHosts, ...grant.allowed_hosts],
  };
  // Most agents are scripts for Node, and the server's own is in every sandbox.
  const script = `PATH="$PATH":${quote(path.dirname(process.execPath))} exec ${words.map(quote).join(" ")}`;
  const variables = { ...harness.env, ...grant.credentials };
  return {
    line,
    home,
    cwd: confinement.workspaceAlias ?? confinement.workspace,
    terms: unconfined ? "It has no sandbox." : describeTerms(confinement, grant),
    command: { script, variables, confinement, unconfined, timeoutMs: NO_TIMEOUT_MS },
  };
}

function describeTerms({ allowedHosts }: Confinement, { credentials }: Grant): string {
  const hosts = allowedHosts.length > 0 ? `can reach ${[...new Set(allowedHosts)].join(", ")}` : "has no network";
  return `It ${hosts}, and has ${Object.keys(credentials).join(", ") || "no credentials"}.`;
}

/** A program is looked for on the server's own PATH, most of which a sandbox hides. */
async function locate([program = "", ...rest]: string[]): Promise<string[]> {
  const installed = program.includes("/") ? undefined : await findProgram(program, process.env.PATH ?? "");
  return [installed ?? program, ...rest];
}

/** The files that a command names by absolute path. One from an npm package comes with the packages around it. */
async function filesOf(words: string[]): Promise<string[]> {
  const files: string[] = [];
  for (const word of words.filter((given) => path.isAbsolute(given))) {
    const real = await realPathOf(word);
    if (real !== undefined && (await stat(real)).isFile()) {
      files.push(word, /^.*?\/node_modules(?=\/)/.exec(real)?.[0] ?? real);
    }
  }
  return files;
}
