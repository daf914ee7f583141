import type { Reader } from "@/lib/platform/db/connection";
import { lastAct } from "@/lib/platform/events/last-act";
import { agentStream } from "@/lib/platform/events/log";
import { describeAct } from "./history";
import { releaseName } from "./states";

/** A sentence to end a refusal with, which says who last acted on a release, and how. */
export async function whoActedOn(reader: Reader, agentId: string, releaseId: string): Promise<string> {
  const act = await lastAct(reader, { stream: agentStream(agentId), mentioning: releaseId }, { byPerson: false });
  const release = await reader.release.findUnique({ where: { id: releaseId } });
  if (!release || act?.event.type !== "release.changed") {
    return "";
  }
  return ` ${act.name} ${describeAct(act.event.data, releaseName(release))}.`;
}
