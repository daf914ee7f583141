import { Ajv, type Options } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { RE2JS } from "re2js";
import { messageOf } from "@/lib/base/errors";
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
  logger: false,
};

/** Returns a function that says what is wrong with a value, or null. */
export function compileSchema(schema: Record<string, unknown>): (value: unknown) => string | null {
  const ajv = String(schema.$schema).includes("draft-07") ? new Ajv(options) : new Ajv2020(options);
  addFormats(ajv);
  const validate = ajv.compile({ ...schema, $async: false });
  return (value) => (validate(value) ? null : ajv.errorsText(validate.errors, { dataVar: "output" }));
}

export function matcherFaults({ mission }: Definition): Remark[] {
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
