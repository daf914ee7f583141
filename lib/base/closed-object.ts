import { z } from "zod";
import { didYouMean } from "./issues";

const NAMED_KEYS = 10;

/** An object that refuses unknown keys, and says which known key each one resembles. */
export function closedObject<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const describe = (key: string): string => `Unknown key "${key.slice(0, 100)}".${didYouMean(key, Object.keys(shape))}`;
  const describeAll = (keys: string[]): string => {
    const more = keys.length > NAMED_KEYS ? ` And ${keys.length - NAMED_KEYS} more.` : "";
    return keys.slice(0, NAMED_KEYS).map(describe).join(" ") + more;
  };
  return z.strictObject(shape, {
    error: (issue) => (issue.code === "unrecognized_keys" ? describeAll(issue.keys) : undefined),
  });
}
