import { expect, test } from "vitest";
import { transitions } from "./transitions";

const door = transitions("door", { open: ["shut"], shut: ["open", "gone"], gone: [] });

test("a status with no way forward is final", () => {
  expect(door.open).toEqual(["open", "shut"]);
  expect([door.isFinal("shut"), door.isFinal("gone")]).toEqual([false, true]);
});

test("a move that the table lacks is a conflict", () => {
  expect(() => door.check("open", "shut")).not.toThrow();
  expect(() => door.check("open", "gone")).toThrow(expect.objectContaining({ code: "conflict" }));
});
