import { createContext, runInContext } from "node:vm";
import { Ajv, type Options } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { RE2JS } from "re2js";
import { spellDuration } from "@/lib/base/durations";
import { messageOf } from "@/lib/base/errors";
import { limits } from "@/lib/base/limits";
import type { Remark } from "@/lib/base/read-document";
import type { Definition } from "./definition";

// A model's output is matched by RE2 alone, in a schema's patterns too, so no pattern can take more than linear time.

export function compilePattern(pattern: string): (text: string) => boolean {
  const compiled = RE2JS.compile(pattern);
  return (text) => compiled.test(text);
}

const regExp = Object.assign(
  (pattern: string) => ({ test: compilePattern(RE2JS.translateRegExp(pattern)), toString: () => pattern }),
  { code: "re2js" },
);

/** Unknown keywords are refused, since a misspelt one would pass everything. */
const options: Options = {
  code: { regExp },
  strict: false,
  strictSchema: true,
  allowMatchingProperties: true,
  ownProperties: true,
  logger: false,
};

/** Compiling a dialect's own meta-schema is most of the cost of a check, so one inspector does that once. */
const draft7 = { Dialect: Ajv, inspector: new Ajv(options) };
const draft2020 = { Dialect: Ajv2020, inspector: new Ajv2020(options) };

function fitsDepth(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) {
    return true;
  }
  return levels > 0 && Object.values(value).every((part) => fitsDepth(part, levels - 1));
}

/** Returns a function that says what is wrong with a value, or null. */
export function compileSchema(schema: Record<string, unknown>): (value: unknown) => string | null {
  const { Dialect, inspector } = String(schema.$schema).includes("draft-07") ? draft7 : draft2020;
  inspector.validateSchema(schema, true);
  // An instance remembers each schema and its `$id`s, so none is shared.
  const ajv = new Dialect({ ...options, validateSchema: false });
  addFormats(ajv);
  const validate = ajv.compile({ ...schema, $async: false });
  return (value) => {
    if (!fitsDepth(value, limits.nestingDepth)) {
      return `output is nested deeper than the limit of ${limits.nestingDepth} levels`;
    }
    try {
      // `uniqueItems` is quadratic and a recursive `anyOf` exponential, and only `vm` can interrupt synchronous code.
      const valid = runInContext("validate(value)", createContext({ validate, value }), {
        timeout: limits.schemaCheckMs,
      });
      return valid ? null : ajv.errorsText(validate.errors, { dataVar: "output" });
    } catch {
      return `output could not be checked against this schema within the limit of ${spellDuration(limits.schemaCheckMs)}`;
    }
  };
}

export function matcherFaults({ mission }: Pick<Definition, "mission">): Remark[] {
  return (mission?.acceptance ?? []).flatMap((check, index) => {
    try {
      if (check.type === "output_regex") {
        compilePattern(check.value);
      } else if (check.type === "output_json_schema") {
        compileSchema(check.schema);
      }
      return [];
    } catch (error) {
      const [field, form] = check.type === "output_regex" ? ["value", "an RE2 pattern"] : ["schema", "a JSON Schema"];
      return [{ path: ["mission", "acceptance", index, field], message: `This is not ${form}: ${messageOf(error)}` }];
    }
  });
}
