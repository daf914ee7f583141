import { setTimeout as sleep } from "node:timers/promises";
import { Command } from "commander";
import { ReinsError } from "@/lib/base/errors";
import type { EventView } from "@/lib/base/events";
import { limits } from "@/lib/base/limits";
import { formatUsd } from "@/lib/base/money";
import { readPages } from "@/lib/base/read-pages";
import type { GoalView } from "@/lib/goals/schema";
import type { InboxItem } from "@/lib/inbox/schema";
import type { Client } from "../client";
import { serverUrl } from "../connection";
import { exitCodes, Unreachable } from "../exit-codes";
import type { Format } from "../show-answer";
import { statusSpan } from "../table";
import { print, printJson, quoted, remark, toned } from "../terminal";
import { describeEvent } from "./describe-event";
import { inboxLines } from "./inbox";

const RETRY_MS = 1000;

/** A goal that waits for one of these has done what was asked of it. */
const READY: InboxItem["kind"][] = ["review", "winner", "plan", "countdown", "pull_request"];

/** Prints a goal's timeline, each event once, however often the connection is lost. */
class Watch {
  private seq = 0;
  private lostAt: number | null = null;

  constructor(
    private readonly reins: Client,
    private goal: GoalView,
    private readonly format: Format,
  ) {}

  async untilRest(): Promise<GoalView> {
    while (this.goal.status === "running") {
      await this.follow().catch((error: unknown) => this.awaitServer(error));
    }
    const { id } = this.goal;
    for (const event of await readPages((page) => this.reins.goals.events({ id, ...page }), String(this.seq))) {
      await this.show(event);
    }
    return this.goal;
  }

  private async follow(): Promise<void> {
    const events = await this.reins.goals.stream({ id: this.goal.id, cursor: String(this.seq) });
    this.lostAt = null;
    for await (const event of events) {
      await this.show(event);
      // The event may be from long ago, so only the goal itself can say that it has come to rest.
      if (event.type === "goal.status" && event.data.status !== "running") {
        await this.refresh();
      }
      if (this.goal.status !== "running") {
        return;
      }
    }
  }

  private async awaitServer(error: unknown): Promise<void> {
    if (!(error instanceof Unreachable) || Date.now() - (this.lostAt ?? Date.now()) > limits.cliSilenceMs) {
      throw error;
    }
    if (this.lostAt === null) {
      remark([toned("yellow", "The connection was lost. Trying again.")]);
      this.lostAt = Date.now();
    }
    await sleep(RETRY_MS);
    await this.refresh().catch(() => undefined);
  }

  private async refresh(): Promise<void> {
    this.goal = await this.reins.goals.get({ id: this.goal.id });
  }

  private async show(event: EventView): Promise<void> {
    if (event.type === "plan.accepted" || event.type === "unit.forked") {
      await this.refresh();
    }
    this.seq = event.seq;
    if (this.format.json) {
      printJson(event, 0);
    } else {
      const { units } = this.goal;
      print(describeEvent(event, units.length > 1 ? units.find(({ id }) => id === event.unit_id)?.key : undefined));
    }
  }
}

function exitCodeOf({ status }: GoalView, needs: InboxItem[]): number {
  if (status === "waiting") {
    return needs.every(({ kind }) => READY.includes(kind)) ? exitCodes.done : exitCodes.stuck;
  }
  return status === "succeeded" ? exitCodes.done : exitCodes.failed;
}

async function watch(reins: Client, watched: GoalView, format: Format): Promise<void> {
  if (watched.status === "draft") {
    throw new ReinsError("conflict", `This goal is a draft. Start it with: reins goal start ${watched.id}`);
  }
  const goal = await new Watch(reins, watched, format).untilRest();
  const { id, status, root, spent_usd } = goal;
  const inbox = status === "waiting" ? await readPages(reins.inbox.list) : [];
  const needs = inbox.filter((item) => item.goal_id === id);
  process.exitCode = exitCodeOf(goal, needs);
  if (format.json) {
    printJson(goal, 0);
    return;
  }
  const result = root.output ?? root.reason;
  print(["", ["Goal: ", statusSpan(status), `. Cost: ${formatUsd(spent_usd)}.`]]);
  print([...(result ? quoted(result) : []), ...(needs.length > 0 ? ["", ...inboxLines(needs)] : [])]);
}

/** Starts a draft, says where to find it, and follows it if asked to. */
export async function launch(reins: Client, id: string, options: Format & { watch?: boolean }): Promise<void> {
  const goal = await reins.goals.start({ id });
  if (!options.json) {
    print([["Started ", toned("bold", goal.title), goal.project_id ? ` on ${goal.project_id}` : ""]]);
    print([toned("dim", `${serverUrl()}/goals/${id}`), options.watch ? "" : `Follow it with: reins watch ${id}`]);
  }
  if (options.watch) {
    await watch(reins, goal, options);
  } else if (options.json) {
    printJson(goal);
  }
}

export function watchCommand(reins: Client): Command {
  return new Command("watch")
    .description("Follow a goal until it ends or needs a person")
    .argument("<goal>")
    .addHelpText("after", "\nCtrl-C stops the watching, and the goal goes on.")
    .action(async (id: string, _, command: Command) =>
      watch(reins, await reins.goals.get({ id }), command.optsWithGlobals()),
    );
}
