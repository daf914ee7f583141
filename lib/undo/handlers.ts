import { handle, type JobHandler } from "@/lib/platform/jobs/runner";
import { carryOut } from "./carry-out";
import { carryOutJob } from "./jobs";

export const undoHandlers = (): JobHandler[] => [handle(carryOutJob, carryOut)];
