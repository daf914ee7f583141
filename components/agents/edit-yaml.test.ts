import * as fc from "fast-check";
import { describe, expect, it } from "vitest";
import { parse, parseDocument } from "yaml";
import { editYaml, itemsAt, obstacleToEditing, openYaml, textAt } from "./edit-yaml";

const commented = `# Owned by the docs team
id: notes
llm: {provider: local, model: 4.10} # cheap on purpose
# Long notes need room
max_turns: 50 # doubled
system_prompt: Plan. # keep it short
`;

describe("editing an agent's YAML from the form", () => {
  it("changes one value and nothing else", () => {
    expect(editYaml(commented, ["max_turns"], 12)).toBe(commented.replace("50", "12"));
  });

  it("reads back any text that was written, and keeps every comment", async () => {
    const path = fc.constantFrom(["system_prompt"], ["llm", "model"], ["mission", "goal"]);
    const text = fc.string({ unit: fc.constantFrom(..."a1 \n\t#:-'\"|>{[,&*é😀"), minLength: 1 });
    await fc.assert(
      fc.property(path, text, (at, typed) => {
        const edited = editYaml(commented, at, typed);
        expect(parseDocument(edited).getIn(at)).toBe(typed);
        for (const comment of commented.match(/#.*/g)) {
          expect(edited).toContain(comment);
        }
      }),
      { numRuns: 500 },
    );
  });

  it.each(["", "mission:\n", "mission: soon\n", "mission:\n  acceptance: []\n", "- a list\n"])(
    "makes room for a nested value in %j",
    (text) => {
      const edited = editYaml(text, ["mission", "acceptance", 0], { type: "max_cost" });
      expect(edited).toBe("mission:\n  acceptance:\n    - type: max_cost\n");
    },
  );

  it("removes the maps that a removal leaves empty", () => {
    const path = ["mission", "limits", "max_cost_usd"];
    expect(editYaml(editYaml(commented, path, 1), path, undefined)).toBe(commented);
  });

  it("keeps a list that loses its last item, since no list would grant every tool", () => {
    expect(parse(editYaml("tools: [shell]\n", ["tools", 0], undefined))).toEqual({ tools: [] });
  });

  it("reads a scalar as it was written", () => {
    expect(textAt(parseDocument(commented), ["llm", "model"])).toBe("4.10");
  });

  it.each(["007", "1e3", "4.10", "0x1F", "+1", "20270102120000000000001", "True"])(
    "leaves %s as it is spelled",
    (model) => {
      expect(editYaml(`model: ${model}\nmax_turns: 5\n`, ["max_turns"], 6)).toBe(`model: ${model}\nmax_turns: 6\n`);
    },
  );

  it("turns JSON into YAML, rather than into a mix of the two", () => {
    expect(editYaml('{"id": "a", "tools": []}', ["name"], "B")).toBe('id: "a"\ntools: []\nname: B\n');
  });

  it("tells an empty list from no list", () => {
    expect(itemsAt(parseDocument("tools: []"), ["tools"])).toEqual([]);
    expect(itemsAt(parseDocument("id: a"), ["tools"])).toBeUndefined();
  });

  it.each([
    ["id: [", /syntax error/],
    ["id: a\nid: b", /syntax error/],
    ["[".repeat(65) + "]".repeat(65), /syntax error/],
    ["tools: &mine [shell]\nmission: {limits: {allowed_tools: *mine}}", /aliases/],
  ])("leaves %j to the text editor", (text, reason) => {
    expect(obstacleToEditing(openYaml(text))).toMatch(reason);
  });
});
