export const errorStatus = {
  invalid_input: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  rate_limited: 429,
} as const;

export type ErrorCode = keyof typeof errorStatus;

/** A refusal that a person can act on. Its message names the field or cause, and the next step. */
export class ReinsError extends Error {
  override readonly name = "ReinsError";

  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

/** Goes by name, because Next loads this module more than once and `instanceof` tells the copies apart. */
export function isReinsError(error: unknown): error is ReinsError {
  return error instanceof Error && error.name === "ReinsError";
}

/** The words of a refusal. Any other error is a fault, and goes on up. */
export function refusalIn(error: unknown): string {
  if (!isReinsError(error)) {
    throw error;
  }
  return error.message;
}

export function found<Row>(row: Row | null | undefined, noun: string, id: string): Row {
  if (row === null || row === undefined) {
    throw new ReinsError("not_found", `There is no ${noun} "${id}". Check the id against the list of ${noun}s.`);
  }
  return row;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
