import { ORPCError } from "@orpc/server";
import { z } from "zod";
import { errorStatus, isReinsError } from "@/lib/base/errors";
import { isOutage } from "@/lib/platform/db/outage";
import { log } from "@/lib/platform/log";
import { maskedClip } from "@/lib/platform/masking";

export type ApiError = ORPCError<string, undefined>;

export const errorView = z.object({
  code: z.enum([...Object.keys(errorStatus), "internal"]),
  message: z.string().describe("Names the field or cause, and the next step."),
});

/** A message can quote the input, which can be megabytes long. */
const LONGEST_MESSAGE = 4000;

/** What a client may know of an error. Anything but a refusal is a fault, and only the log says more. */
export function toApiError(error: unknown): ApiError {
  if (isReinsError(error)) {
    const message = maskedClip(error.message, LONGEST_MESSAGE);
    return new ORPCError(error.code, { status: errorStatus[error.code], message });
  }
  if (error instanceof ORPCError && errorView.safeParse(error).success) {
    return error;
  }
  log().error({ err: error }, "A request failed.");
  if (isOutage(error)) {
    const message = "Reins cannot reach its database, or its disk is full. Its log says which. Try again later.";
    return new ORPCError("internal", { status: 503, message });
  }
  return new ORPCError("internal", { status: 500, message: "Something went wrong in Reins. Its log has the cause." });
}

export function errorBody({ code, message }: { code: string; message: string }): z.infer<typeof errorView> {
  return { code, message };
}
