import type { JobHandler } from "@/lib/platform/jobs/runner";

export const undoHandlers = (): JobHandler[] => [];
