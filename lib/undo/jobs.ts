import { z } from "zod";
import { jobKind } from "@/lib/platform/jobs/enqueue";

/** Carries out the preview that a person confirmed. Its queue is the change's id. */
export const carryOutJob = jobKind("change.carry-out", z.object({ hash: z.string() }));
