import { singleton } from "@/lib/base/singleton";

/** Thrown at a step boundary in a process that is stopping. Another goes on from there, and repeats no call. */
export class HandedBack extends Error {}

export const draining = singleton("runs.draining", () => ({ now: false }));
