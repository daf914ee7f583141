import { operation } from "@/lib/access/operation";
import { byId } from "@/lib/base/ids";
import { queryInteger } from "@/lib/base/pages";
import { readTree } from "./tree-reading";
import { treeView } from "./tree-schema";

const after = queryInteger(0, 2 ** 31 - 1)
  .optional()
  .describe("The `seq` of your last answer");

export const treeOperations = {
  tree: operation("read", {
    method: "GET",
    path: "/goals/{id}/tree",
    summary: "Read a goal's Decision Tree, or what has changed in it",
  })
    .input(byId.extend({ after }))
    .output(treeView)
    .handler(({ input }) => readTree(input.id, input.after)),
};
