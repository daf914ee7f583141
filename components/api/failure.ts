import { ORPCError } from "@orpc/client";
import { messageOf } from "@/lib/base/errors";

/** The server understood and said no, so asking again would get the same answer. */
export function isRefusal(error: unknown): boolean {
  return error instanceof ORPCError && error.status < 500;
}

export function describeFailure(error: unknown): string {
  // `fetch` reports every network fault as a TypeError, in words that differ by browser.
  if (error instanceof TypeError) {
    return "The server could not be reached. Check your connection, then try again.";
  }
  return messageOf(error);
}
