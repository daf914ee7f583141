import type { ProcessRole } from "@/lib/platform/db/store";
import { singleton } from "@/lib/platform/singleton";

/** The command tells the built app, which it loads into its own process, what it is there for. */
export const launch = singleton<{ role: ProcessRole }>("launch", () => ({ role: "server" }));
