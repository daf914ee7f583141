import { operation } from "@/lib/access/operation";
import { byId } from "@/lib/base/ids";
import { pageOf, pageQuery } from "@/lib/base/pages";
import { comparison } from "./comparison-schema";
import { readComparison } from "./read-comparison";
import { readFiles } from "./read-files";
import { readTrajectory } from "./read-trajectory";
import { contents, filesQuery, trajectoryStep } from "./replay-schema";

export const explorationOperations = {
  compare: operation("read", {
    method: "GET",
    path: "/units/{id}/comparison",
    summary: "Compare a unit with its rivals, side by side",
  })
    .input(byId)
    .output(comparison)
    .handler(({ input, context }) => readComparison(input.id, context.actor.id)),

  trajectory: operation("read", {
    method: "GET",
    path: "/runs/{id}/trajectory",
    summary: "Read a run's steps after those that it inherits, oldest first",
  })
    .input(pageQuery.extend(byId.shape))
    .output(pageOf(trajectoryStep))
    .handler(({ input }) => readTrajectory(input)),

  files: operation("read", {
    method: "GET",
    path: "/steps/{id}/files",
    summary: "List a folder or read a file as it was after a step",
  })
    .input(filesQuery)
    .output(contents)
    .handler(({ input }) => readFiles(input)),
};
