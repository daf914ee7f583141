// Every read that history could slow, found in the API's own description so that a new list or filter is not missed.
import { z } from "zod";
import { DAY_MS } from "@/lib/base/time-units";
import type { Api } from "@/lib/testing/server";
import { AGENT } from "../agent";
import { firstOf } from "../until";
import { aged } from "./multiply";
import { PROJECT } from "./play-work";

const parameter = z.object({ name: z.string(), schema: z.object({ enum: z.array(z.string()).optional() }) });

const description = z.object({
  paths: z.record(z.string(), z.object({ get: z.object({ parameters: z.array(parameter).default([]) }).optional() })),
});

/** Both histories reach this far back. */
const OLD_MS = 20 * DAY_MS;

/** For each filter, a value that most of history has, and one that hardly any of it has. */
async function filterValues(api: Api): Promise<Record<string, string[]>> {
  const { goal_id, unit_id, run_ids } = await firstOf(api, `/proposals?project_id=${PROJECT}&status=applied`);
  const day = new Date(Date.now() - OLD_MS).toISOString().slice(0, 10);
  return {
    agent_id: [AGENT, "sample-coder"],
    project_id: [PROJECT, "sample"],
    goal_id: [goal_id],
    unit_id: [unit_id],
    run_id: [run_ids[0]],
    actor_id: [(await api.get("/me")).id, "nobody"],
    simulation: ["true", "false"],
    since: [day],
    before: [day],
  };
}

async function recordRoutes(api: Api): Promise<string[]> {
  const proposal = await firstOf(api, `/proposals?project_id=${PROJECT}&status=applied`);
  const under = (record: string, ...parts: string[]): string[] => ["", ...parts].map((part) => record + part);
  return [
    ...under(`/goals/${proposal.goal_id}`, "/events", "/tree"),
    ...under(`/runs/${proposal.run_ids[0]}`, "/steps", "/proof", "/trajectory"),
    ...under(`/projects/${PROJECT}`, "/candidate", "/queue"),
    ...under(`/agents/${AGENT}`, "/revisions", "/releases", "/history", "/freeze", "/gate"),
    ...under(`/releases/${(await firstOf(api, "/releases?stage=canary")).id}`, "/runs", "/regression-checks"),
    `/proposals/${proposal.id}`,
    `/units/${proposal.unit_id}`,
    `/regression-checks/${(await firstOf(api, "/regression-checks")).id}`,
    `/commits/${(await firstOf(api, "/proposals?project_id=sample&status=applied")).landed_commit}`,
  ];
}

/** Each list alone, with each value of each filter, and with each two filters. Then the reads of single records. */
export async function listRoutes(api: Api): Promise<string[]> {
  const values = await filterValues(api);
  const { paths } = description.parse(await api.get("/openapi.json"));
  const routes = Object.entries(paths).flatMap(([path, { get }]) => {
    if (path.includes("{") || !get?.parameters.some(({ name }) => name === "limit")) {
      return [];
    }
    const filters = get.parameters.map(({ name, schema }) =>
      (schema.enum ?? values[name] ?? []).map((value) => `${name}=${value}`),
    );
    const pairs = filters.flatMap((own, index) =>
      own.flatMap((first) => filters.slice(index + 1).flatMap((other) => other.map((second) => `${first}&${second}`))),
    );
    return ["", ...filters.flat(), ...pairs].map((query) => `${path}?${query}`);
  });
  return [...routes, ...(await recordRoutes(api))];
}

export async function searchRoutes(api: Api): Promise<string[]> {
  const { run_id } = await firstOf(api, "/proofs?agent_id=sample-coder");
  const texts = ["refunds", "support tickets", "no run said this", run_id, run_id.slice(-8)];
  const filters = ["", "&simulation=false", `&agent_id=${AGENT}`, "&verification=failed"];
  return texts.flatMap((text) => filters.map((filter) => `/proofs?q=${encodeURIComponent(text)}${filter}`));
}

/** The cursor of a list's second page, moved most of the way to the start of a history that is `days` long. */
export function deepCursor(cursor: string, days: number): string {
  const ms = Math.floor(days * DAY_MS * 0.8);
  const [, mark = "", count] = /^(\w+\.)?(\d+)$/.exec(cursor) ?? [];
  if (count) {
    return mark + Math.ceil(Number(count) * 0.2);
  }
  return aged(cursor, ms).replace(/\b\d{13}\b/, (time) => String(Number(time) - ms));
}
