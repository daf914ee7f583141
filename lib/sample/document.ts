import { ReinsError } from "@/lib/base/errors";
import type { Tx } from "@/lib/platform/db/transact";
import { SAMPLE } from "./cast";

export const DOCUMENT = `${SAMPLE}-handbook`;

/** No admin can register such an address, so it names the sample's document alone. */
const ADDRESS = `${SAMPLE}:handbook.md`;

/** A resource that Reins serves from its own database, so that applying and undoing need no other server. */
export async function addSampleDocument(tx: Tx, text: string): Promise<void> {
  if (await tx.resource.findUnique({ where: { id: DOCUMENT } })) {
    throw new ReinsError("conflict", `The sample needs the id of your resource "${DOCUMENT}". Free the id first.`);
  }
  await tx.resource.create({
    data: { id: DOCUMENT, kind: "webdav_text", url: ADDRESS, fields: "[]", allowPrivateHost: false, sampleText: text },
  });
}

export async function removeSampleDocument(tx: Tx): Promise<void> {
  await tx.change.deleteMany({ where: { steps: { some: { url: ADDRESS } } } });
  await tx.resource.deleteMany({ where: { url: ADDRESS } });
}
