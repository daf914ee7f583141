import { z } from "zod";
import { didYouMean } from "./issues";

/** An object that refuses unknown keys, and says which known key each one resembles. */
export function closedObject<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const describe = (key: string): string => `Unknown key "${key.slice(0, 100)}".${didYouMean(key, Object.keys(shape))}`;
  return z.strictObject(shape, {
    error: (issue) =>
      issue.code === "unrecognized_keys" ? issue.keys.slice(0, 10).map(describe).join(" ") : undefined,
  });
}
