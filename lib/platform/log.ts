import { type Logger, pino } from "pino";
import { singleton } from "@/lib/base/singleton";
import { config } from "./config";
import { maskSecrets } from "./masking";

export function log(): Logger {
  return singleton("log", () => pino({ level: config().logLevel, base: null, hooks: { streamWrite: maskSecrets } }));
}
