import { type Logger, pino } from "pino";
import { config } from "./config";
import { maskSecrets } from "./masking";
import { singleton } from "./singleton";

export function log(): Logger {
  return singleton("log", () => pino({ level: config().logLevel, base: null, hooks: { streamWrite: maskSecrets } }));
}
