import { z } from "zod";
import { operation } from "@/lib/access/operation";
import { byId } from "@/lib/base/ids";
import { readTree } from "./tree-reading";
import { treeView } from "./tree-schema";

const after = z.coerce.number<number>().pipe(z.int32().min(0)).optional().describe("The `seq` of your last answer");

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
