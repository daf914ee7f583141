import { singleton } from "@/lib/base/singleton";
import type { Chore } from "./chores";

export type Purpose = { name: "serve" } | { name: "work" } | { name: Chore; argument: string };

/** The command tells the built app, which it loads into its own process, what it is there for. */
export const launch = singleton<{ purpose: Purpose }>("launch", () => ({ purpose: { name: "serve" } }));
