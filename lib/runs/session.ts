import type { Definition } from "@/lib/agents/definition";
import { messageOf } from "@/lib/base/errors";
import { isOutage, outlastingOutages } from "@/lib/platform/db/outage";
import { type Tx, transact } from "@/lib/platform/db/transact";
import { treeOf } from "@/lib/platform/git/objects";
import type { Project } from "@/lib/projects/project";
import { storeOf } from "@/lib/projects/store";
import type { Workspace } from "@/lib/projects/workspaces/workspace";
import type { Run } from "@/prisma/generated/client";
import { timeLimitOf } from "./bounds";
import { WorkClock } from "./clock";
import { type Commander, openWorkspace } from "./commands";
import { draining, HandedBack } from "./draining";
import { RunFailure } from "./failures";
import type { PastStep } from "./history";
import { LiveOutput } from "./live-output";
import { placeOf, updateRun } from "./move-run";
import { Unanswered } from "./questions";
import { pushCheckpoint } from "./remote/exchange-files";
import type { StepContent } from "./schema";
import { writeStep } from "./write-step";

/** Thrown at a step boundary once a person has paused the run. */
export class Paused extends Error {}

export type SessionStart = {
  run: Run;
  definition: Definition;
  project: Project | null;
  history: PastStep[];
  /** Aborts when the run is cancelled or the server stops. */
  interrupted: AbortSignal;
};

/** One executor's hold on a run: what a harness works through, from the claim until the run ends or waits. */
export class RunSession {
  run: Run;
  readonly definition: Definition;
  readonly project: Project | null;
  readonly history: PastStep[];
  readonly clock: WorkClock;
  readonly output: LiveOutput;
  readonly interrupted: AbortSignal;
  /** Also aborts at the time limit. */
  readonly signal: AbortSignal;
  #workspace: Workspace | undefined;
  #files: Pick<Run, "headCommit" | "headTree">;

  constructor({ run, definition, project, history, interrupted }: SessionStart) {
    const timeLimit = timeLimitOf(run, definition);
    this.run = run;
    this.definition = definition;
    this.project = project;
    this.history = history;
    this.clock = new WorkClock(run.workedMs, timeLimit.ms, timeLimit.failure);
    this.output = new LiveOutput(placeOf(run).stream, run.id);
    this.interrupted = interrupted;
    this.signal = AbortSignal.any([interrupted, this.clock.signal]);
    this.#files = { headCommit: run.headCommit, headTree: run.headTree };
  }

  /** A harness calls this between steps. */
  throwIfStopped(): void {
    this.signal.throwIfAborted();
    if (this.run.paused) {
      throw new Paused();
    }
    if (draining.now) {
      throw new HandedBack();
    }
  }

  commander(signal: AbortSignal): Commander {
    if (!this.project) {
      throw new Error("A run with no project has no workspace.");
    }
    const { id, simulation } = this.run;
    return { project: this.project, askerId: id, simulation, signal, onOutput: this.output.show };
  }

  /** Borrowed on first use, so a run that only talks never waits for one. Setting it up is not the agent's time. */
  async workspace(): Promise<Workspace> {
    const { id, role, unitId, baseCommit, headCommit } = this.run;
    const files = { holder: role === "worker" ? (unitId ?? id) : id, base: baseCommit ?? "", files: headCommit ?? "" };
    try {
      this.#workspace ??= await this.clock.without(() => openWorkspace(this.commander(this.interrupted), files));
      return this.#workspace;
    } catch (error) {
      throw error instanceof Unanswered || isOutage(error) ? error : new RunFailure("workspace", messageOf(error));
    }
  }

  /** Stores the workspace's files. The next step that is recorded adopts them. */
  async checkpointFiles(options?: { busy: boolean }): Promise<void> {
    const headCommit = await this.#workspace?.checkpoint(this.run.id, options);
    if (this.project && headCommit && headCommit !== this.#files.headCommit) {
      await pushCheckpoint(this.run, headCommit, this.interrupted);
      this.#files = { headCommit, headTree: await treeOf(storeOf(this.project.id), headCommit) };
    }
  }

  /** Commits the steps that `make` returns, with whatever else it writes, provided that the run is still this executor's. */
  async record(make: (tx: Tx) => Promise<StepContent[]>, durationMs = 0): Promise<void> {
    const write = async (tx: Tx): Promise<{ run: Run; steps: PastStep[] }> => {
      const run = await updateRun(tx, this.run, { ...this.#files, workedMs: this.clock.workedMs });
      const steps: PastStep[] = [];
      for (const content of await make(tx)) {
        steps.push(await writeStep(tx, run, [...this.history, ...steps], content, steps.length === 0 ? durationMs : 0));
      }
      return { run, steps };
    };
    // What is to be recorded has been paid for, so it waits for the database rather than being made again.
    const { run, steps } = await outlastingOutages(() => transact(write), this.interrupted);
    this.run = run;
    this.history.push(...steps);
    this.output.clear();
  }

  /** Lets go of the workspace. It is worth keeping only if it holds exactly the last checkpoint and more work may follow. */
  release({ keep }: { keep: boolean }): void {
    this.clock.stop();
    this.output.clear();
    this.#workspace?.release({ keep });
    this.#workspace = undefined;
  }
}
