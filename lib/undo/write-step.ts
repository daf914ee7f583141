import { messageOf } from "@/lib/base/errors";
import { isRefusal, isRequestFailure } from "@/lib/platform/http/guarded-fetch";
import type { NewReceipt } from "./change";
import { matchOf } from "./edits";
import type { Edit, Plan } from "./schema";
import { describeStatus, type Source } from "./source";

export type Finding = Omit<NewReceipt, "action" | "confirmedBy">;

/** Sends one write and says what came of it. Only a reading that shows the new values counts as `written`. */
export async function writeStep(source: Source, edits: Edit[], shown: Plan[number]): Promise<Finding> {
  const etagBefore = shown.etag;
  try {
    const httpStatus = await source.write(edits, shown);
    return { etagBefore, httpStatus, ...(await judge(source, edits, httpStatus)) };
  } catch (error) {
    return isRequestFailure(error) && !error.sent
      ? { etagBefore, outcome: "not_sent", detail: `The source could not be reached: ${error.message}.` }
      : { etagBefore, outcome: "uncertain", detail: `The write got no answer: ${messageOf(error)}.` };
  }
}

async function judge(source: Source, edits: Edit[], status: number): Promise<Finding> {
  if (isRefusal(status)) {
    return { outcome: "refused", detail: `The source refused the write: ${describeStatus(status)}.` };
  }
  // A server can fail, time out or redirect after it has stored what it was sent.
  if (status >= 300) {
    return { outcome: "uncertain", detail: `The source answered HTTP ${status}, and may or may not have written.` };
  }
  try {
    const { values, etag: etagAfter } = await source.read();
    return matchOf(edits, values) === "after"
      ? { etagAfter, outcome: "written", detail: "The source accepted the write, and read back as written." }
      : { etagAfter, outcome: "uncertain", detail: "The source accepted the write, but read back as something else." };
  } catch (error) {
    return { outcome: "uncertain", detail: `The source accepted the write, but gave no proof. ${messageOf(error)}` };
  }
}
