import { type ErrorCode, isReinsError, messageOf } from "@/lib/base/errors";

export const exitCodes = {
  done: 0,
  failed: 1,
  badInput: 2,
  notAllowed: 3,
  notFound: 4,
  conflict: 5,
  unavailable: 6,
  stuck: 7,
} as const;

export const EXIT_CODES_HELP = `Exit codes:
  0  done                           4  no such record
  1  it failed                      5  stale, or in the wrong state
  2  bad input; nothing changed     6  the server is unreachable or busy
  3  no token, or not allowed       7  the watched goal is stuck`;

/** No answer came from Reins, so trying again may help. */
export class Unreachable extends Error {}

const exitCodeOf: Record<ErrorCode, number> = {
  invalid_input: exitCodes.badInput,
  too_large: exitCodes.badInput,
  unauthenticated: exitCodes.notAllowed,
  forbidden: exitCodes.notAllowed,
  not_found: exitCodes.notFound,
  conflict: exitCodes.conflict,
  rate_limited: exitCodes.unavailable,
};

export function describeFailure(error: unknown): { exitCode: number; code: string; message: string } {
  const message = messageOf(error);
  if (isReinsError(error)) {
    return { exitCode: exitCodeOf[error.code], code: error.code, message };
  }
  return error instanceof Unreachable
    ? { exitCode: exitCodes.unavailable, code: "unreachable", message }
    : { exitCode: exitCodes.failed, code: "internal", message };
}
