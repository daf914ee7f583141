import { announceJob } from "@/lib/platform/events/announce";
import { handle, type JobHandler } from "@/lib/platform/jobs/runner";
import { deliver, deliverJob } from "./deliver";
import { fanOut } from "./fan-out";

export function webhookHandlers(): JobHandler[] {
  return [handle(announceJob, fanOut), handle(deliverJob, deliver)];
}
