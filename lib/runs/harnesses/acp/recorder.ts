import type {
  PlanEntry,
  RequestPermissionRequest,
  RequestPermissionResponse,
  SessionUpdate,
  ToolCallUpdate,
  UsageUpdate,
} from "@agentclientprotocol/sdk";
import { limits } from "@/lib/base/limits";
import { toMicros, toUsd, usd } from "@/lib/base/money";
import { clip } from "@/lib/base/text";
import type { ReplyPart } from "@/lib/models/messages";
import { log } from "@/lib/platform/log";
import { CapturedOutput } from "@/lib/platform/process/captured-output";
import { ownSteps } from "../../history";
import type { StepContent, StepOf } from "../../schema";
import type { RunSession } from "../../session";
import { charge } from "../outside/spend";
import { outsideReply, turnLimit } from "../outside/work-outside";
import { type Call, mayWrite, toolNameOf, updateCall } from "./calls";
import { choose, refusalOf } from "./permissions";

const PLAN_ENTRIES = 100;
const PLAN_ENTRY_CHARS = 500;
const LIVE_CHARS = 8000;

/** `asked` is the call as it was put to the policy, which later updates cannot reword. */
type OpenCall = { call: Call; asked?: Call; startedAt: number };

/** Turns what one process of an ACP agent reports into steps. Reports arrive at any time, and are stored in order. */
export class Recorder {
  /** Aborts when the agent must be stopped: at a cap, when the run is interrupted, or when a step cannot be stored. */
  readonly signal: AbortSignal;
  /** The last refusal, if the agent has said and done nothing since. */
  unansweredRefusal: string | null = null;
  readonly #session: RunSession;
  readonly #halt = new AbortController();
  readonly #open = new Map<string, OpenCall>();
  readonly #closed = new Set<string>();
  /** Closed by Reins, and not yet by the agent. */
  readonly #refused = new Set<string>();
  #tail: Promise<unknown> = Promise.resolve();
  #said = new Map<"reasoning" | "text", CapturedOutput>();
  #live = "";
  #turns: number;
  #plans = 0;
  #lastPlan = "";
  #totalMicros = 0n;
  /** Reported, and not yet shown on a step. */
  #unshownMicros = 0n;
  #unchargedMicros = 0n;
  #markMs: number;

  constructor(session: RunSession) {
    this.#session = session;
    this.signal = AbortSignal.any([session.signal, this.#halt.signal]);
    this.#turns = ownSteps(session.history).filter(({ kind }) => kind === "tool" || kind === "session").length;
    this.#markMs = session.clock.workedMs;
  }

  get isBetweenCalls(): boolean {
    return this.#open.size === 0;
  }

  halt(reason: unknown): void {
    this.#halt.abort(reason);
  }

  /** Runs `work` after all that came before it. A failure stops the agent, so the promise may be dropped. */
  inOrder<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#tail.then(work);
    this.#tail = result.catch((error: unknown) => this.halt(error));
    return result;
  }

  /** Reins cannot see model calls, so a turn is a prompt or a tool call, each of which leads to one. */
  countTurn(): void {
    this.#turns += 1;
    if (this.#turns > this.#session.definition.max_turns) {
      this.halt(turnLimit(this.#session));
    }
  }

  resumeTotal(dollars: number): void {
    this.#totalMicros = toMicros(dollars);
  }

  hear(update: SessionUpdate): void {
    if (this.signal.aborted) {
      return;
    }
    if (update.sessionUpdate === "agent_message_chunk" && update.content.type === "text") {
      this.#hearText("text", update.content.text);
    } else if (update.sessionUpdate === "agent_thought_chunk" && update.content.type === "text") {
      this.#hearText("reasoning", update.content.text);
    } else if (update.sessionUpdate === "tool_call" || update.sessionUpdate === "tool_call_update") {
      this.#hearCall(update, update.sessionUpdate === "tool_call");
    } else if (update.sessionUpdate === "plan") {
      this.#hearPlan(update.entries);
    } else if (update.sessionUpdate === "usage_update") {
      this.#hearCost(update.cost);
    }
  }

  /** `held` aborts if the agent goes away or takes its request back. */
  async decide({ toolCall, options }: RequestPermissionRequest, held: AbortSignal): Promise<RequestPermissionResponse> {
    const open = this.#track(toolCall);
    const asked = open.call;
    // A call that asks again counts again, so that the cap bounds the questions too.
    if (open.asked) {
      this.countTurn();
    }
    open.asked = asked;
    this.signal.throwIfAborted();
    const refusal = options.some(({ kind }) => kind === "allow_once")
      ? await this.inOrder(() => refusalOf(this.#session, asked, AbortSignal.any([this.signal, held])))
      : "Reins allows one call at a time, and the request had no allow_once option.";
    if (refusal !== null) {
      this.#refused.add(asked.id);
      this.#close(open, "denied", refusal);
      this.unansweredRefusal = `Your call "${asked.subject}" was not run. ${refusal}`;
    }
    return choose(options, refusal === null ? "allow_once" : "reject_once");
  }

  /** Stores the files and the working time, with no step. */
  saveProgress(): Promise<void> {
    return this.inOrder(async () => {
      await this.#checkpoint();
      await this.#session.record(async () => []);
    });
  }

  /** Stores all that is left of a turn. */
  endTurn(turn: "open" | "ended"): Promise<void> {
    for (const open of this.#open.values()) {
      this.#close(open, "failed", "The agent did not report how this call ended.");
    }
    this.#flush(turn);
    return this.inOrder(async () => {});
  }

  #hearText(type: "reasoning" | "text", chunk: string): void {
    const said = this.#said.get(type) ?? new CapturedOutput();
    this.#said.set(type, said);
    said.append(chunk);
    this.unansweredRefusal = null;
    this.#live = (this.#live + chunk).slice(-LIVE_CHARS);
    this.#session.output.show(this.#live);
  }

  /** An agent may pass on its model's ids, which can repeat. So a call that starts under a used id is another call. */
  #hearCall(update: ToolCallUpdate, isStart: boolean): void {
    const { toolCallId: id, status } = update;
    const hasEnded = status === "completed" || status === "failed";
    if (this.#refused.has(id)) {
      if (hasEnded) {
        this.#refused.delete(id);
      }
      return;
    }
    if (this.#closed.has(id) && !isStart) {
      return;
    }
    const open = this.#track(update);
    if (hasEnded) {
      this.#close(open, status === "completed" ? "succeeded" : "failed", open.call.text);
    } else {
      this.#session.output.show(`${open.call.subject}\n${open.call.text}\n`);
    }
  }

  #track(update: ToolCallUpdate): OpenCall {
    const known = this.#open.get(update.toolCallId);
    if (known) {
      known.call = updateCall(known.call, update);
      return known;
    }
    this.#closed.delete(update.toolCallId);
    this.#refused.delete(update.toolCallId);
    this.#flush("open");
    this.countTurn();
    this.unansweredRefusal = null;
    const open = { call: updateCall(undefined, update), startedAt: this.#session.clock.workedMs };
    this.#open.set(update.toolCallId, open);
    return open;
  }

  #close({ call, asked = call, startedAt }: OpenCall, status: StepOf<"tool">["status"], text: string): void {
    this.#open.delete(call.id);
    this.#closed.add(call.id);
    this.#markMs = this.#session.clock.workedMs;
    const { subject, input } = asked;
    const name = toolNameOf(this.#session.definition, asked);
    if (mayWrite(call)) {
      this.inOrder(() => this.#checkpoint());
    }
    const call_id = clip(call.id, limits.titleLength);
    this.#store({ kind: "tool", call_id, name, input, subject, status, text }, this.#markMs - startedAt);
  }

  #hearPlan(given: PlanEntry[]): void {
    const entries = given
      .slice(0, PLAN_ENTRIES)
      .map(({ content, status }) => ({ content: clip(content, PLAN_ENTRY_CHARS), status }));
    const plan = JSON.stringify(entries);
    if (plan !== this.#lastPlan && this.#plans < this.#session.definition.max_turns) {
      this.#lastPlan = plan;
      this.#plans += 1;
      this.#flush("open");
      this.#store({ kind: "plan", entries });
    }
  }

  #hearCost(cost: UsageUpdate["cost"]): void {
    if (cost?.currency !== "USD" || !usd.safeParse(cost.amount).success) {
      return;
    }
    const total = toMicros(cost.amount);
    // A total that falls is one that the agent has begun to count again.
    const micros = total < this.#totalMicros ? total : total - this.#totalMicros;
    this.#totalMicros = total;
    this.#unshownMicros += micros;
    this.#unchargedMicros += micros;
    if (micros > 0n && this.#unchargedMicros === micros) {
      this.inOrder(() => this.#charge());
    }
  }

  /** Takes all that was reported while it waited its turn, so a flood of reports is one write. */
  #charge(): Promise<void> {
    const micros = this.#unchargedMicros;
    this.#unchargedMicros = 0n;
    return charge(this.#session, { micros });
  }

  #flush(turn: "open" | "ended"): void {
    const parts = [...this.#said].flatMap(([type, said]): ReplyPart[] => {
      const text = said.text(limits.promptBytes);
      return text.trim() === "" ? [] : [{ type, text }];
    });
    this.#said = new Map();
    this.#live = "";
    if (parts.length > 0 || turn === "ended" || this.#unshownMicros > 0n) {
      const cost_usd = this.#unshownMicros > 0n ? toUsd(this.#unshownMicros) : null;
      const { workedMs } = this.#session.clock;
      this.#store({ ...outsideReply(parts, turn), cost_usd }, workedMs - this.#markMs);
      this.#unshownMicros = 0n;
      this.#markMs = workedMs;
    }
  }

  /** The files may change while they are read, so a failure only waits for the next checkpoint. */
  async #checkpoint(): Promise<void> {
    await this.#session.checkpointFiles({ busy: true }).catch((error: unknown) => {
      log().warn({ err: error, run: this.#session.run.id }, "A checkpoint was put off.");
    });
  }

  #store(step: StepContent, durationMs = 0): void {
    this.inOrder(() => this.#session.record(async () => [step], durationMs));
  }
}
