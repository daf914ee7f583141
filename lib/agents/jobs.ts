import { z } from "zod";
import { jobKind } from "@/lib/platform/jobs/enqueue";

export const drawSettledJob = jobKind("draw.settled", z.object({ drawId: z.string() }));
