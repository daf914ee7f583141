import type { Reader } from "@/lib/platform/db/connection";
import { readSetting, writeSetting } from "@/lib/platform/db/stored";
import type { Tx } from "@/lib/platform/db/transact";
import { type InstanceSettings, instanceSettings } from "./settings";

const KEY = "instance";

export async function loadInstanceSettings(reader: Reader): Promise<InstanceSettings> {
  return (await readSetting(reader, KEY, instanceSettings)) ?? {};
}

export function storeInstanceSettings(tx: Tx, settings: InstanceSettings): Promise<void> {
  return writeSetting(tx, KEY, settings);
}
