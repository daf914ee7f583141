import { Logger } from "graphile-worker";
import { log } from "../../log";

/** It reports each job at the level of info, which for Reins is detail. */
export function graphileLogger(): Logger {
  return new Logger(
    () => (level, message) => (String(level) === "error" ? log().error(message) : log().debug(message)),
  );
}
