import { expect, test } from "vitest";
import { layerFaults } from "./layers";

test.each([
  ["lib/goals/a.ts", 'import { a } from "@/lib/runs/a";'],
  ["lib/platform/db/a.ts", 'import { a } from "../config";'],
  ["lib/base/a.ts", 'import { z } from "zod";'],
  ["lib/platform/a.ts", 'import { a } from "@/prisma/generated/client";'],
  ["app/page.tsx", 'import { a } from "@/lib/api/router";'],
  ["lib/base/a.test.ts", 'import { a } from "@/lib/testing/database";'],
])("%s may say %s", (file, source) => {
  expect(layerFaults(file, source)).toEqual([]);
});

test.each([
  ["lib/runs/a.ts", 'import { a } from "@/lib/goals/a";', "goals comes after runs"],
  ["lib/runs/a.ts", 'import type {\n  A,\n  B,\n} from "@/lib/goals/a";', "goals comes after runs"],
  ["lib/runs/a.ts", 'export * from "@/lib/goals/a";', "goals comes after runs"],
  ["lib/runs/a.ts", 'import "@/lib/goals/a";', "goals comes after runs"],
  ["lib/runs/a.ts", 'const a = await import("@/lib/goals/a");', "goals comes after runs"],
  ["lib/runs/b/a.ts", 'import { a } from "../../base/a";', 'write it as "@/lib/base/a"'],
  ["lib/runs/a.ts", 'import { a } from "@/components/a";', "knows nothing of the pages"],
  ["components/a.tsx", 'import { a } from "@/lib/testing/server";', "only tests"],
  ["lib/unlisted/a.ts", "", "its place"],
])("%s may not say %j", (file, source, words) => {
  expect(layerFaults(file, source)).toEqual([expect.stringContaining(words)]);
});
