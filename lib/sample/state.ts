import { z } from "zod";
import type { Reader } from "@/lib/platform/db/connection";
import { readSetting, writeSetting } from "@/lib/platform/db/stored";
import type { Tx } from "@/lib/platform/db/transact";
import { SAMPLE } from "./cast";

const sampleState = z.object({
  goalIds: z.array(z.string()),
  /** Written last, so a load that was cut off has none. */
  openingId: z.string().nullable(),
});

export type SampleState = z.infer<typeof sampleState>;

export async function readState(reader: Reader): Promise<SampleState> {
  return (await readSetting(reader, SAMPLE, sampleState)) ?? { goalIds: [], openingId: null };
}

export function writeState(tx: Tx, state: SampleState): Promise<void> {
  return writeSetting(tx, SAMPLE, state);
}

export async function sampleAgentIds(reader: Reader): Promise<string[]> {
  const agents = await reader.agent.findMany({ where: { sample: true }, select: { id: true } });
  return agents.map(({ id }) => id);
}
