import type { JobHandler } from "@/lib/platform/jobs/runner";

export const webhookHandlers = (): JobHandler[] => [];
