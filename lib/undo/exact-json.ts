// A field's value is kept as JSON text, since a JavaScript number would round it.
import { isDeepStrictEqual } from "node:util";
import { parse, splitNumber, stringify } from "lossless-json";
import { z } from "zod";
import { formatBytes, limits } from "@/lib/base/limits";
import { nestsDeeperThan } from "@/lib/base/nesting";

const anyObject = z.record(z.string(), z.unknown());

/** The parser takes some thirty bytes for each character of a string, so it gets nothing that no resource could hold. */
function withinLimit(json: string): string {
  if (json.length > limits.resourceBytes) {
    throw new Error(`it is over the resource limit of ${formatBytes(limits.resourceBytes)}`);
  }
  return json;
}

/** Throws a clause that says what is wrong with the text. */
export function parseObject(json: string): Record<string, unknown> {
  if (nestsDeeperThan(json, limits.nestingDepth)) {
    throw new Error(`it is over the nesting limit of ${limits.nestingDepth}`);
  }
  const { data } = anyObject.safeParse(parse(withinLimit(json)));
  if (!data) {
    throw new Error("it holds some other value");
  }
  return data;
}

export function fieldTexts(object: Record<string, unknown>): Map<string, string> {
  return new Map(
    Object.entries(object).map(([field, value]) => [field, withinLimit(stringify(value, refuseRounded) ?? "null")]),
  );
}

/** Such a number came through an ordinary parser, which may have changed it. */
function refuseRounded(_key: string, value: unknown): unknown {
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
    throw new Error(`${value} may have been rounded on its way here, as it would not be in JSON text`);
  }
  return value;
}

/** A Map, so that no other JSON value can equal it. */
function decimal(number: string): Map<string, unknown> {
  return new Map(Object.entries(splitNumber(number)));
}

/** A server may order keys and spell numbers in its own way. */
export function isSameJson(first: string, second: string): boolean {
  return isDeepStrictEqual(parse(first, null, decimal), parse(second, null, decimal));
}
