import { z } from "zod";

export const reachView = z.object({
  status: z.enum(["reachable", "unset", "not_https", "unreachable", "other_server", "loopback"]),
  url: z.string().nullable(),
  cause: z.string().nullable().describe("What came of the request, if it failed"),
  port: z.int().describe("Where a proxy or a tunnel finds Reins"),
});

export type ReachView = z.infer<typeof reachView>;
