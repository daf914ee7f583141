// The readers of what ps and /proc print.
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { attemptsIn } from "./offline";
import { familyIn } from "./unconfined-shell";

test("a process's family is all that descend from it, in a listing of any order and width", async () => {
  const pids = fc.uniqueArray(fc.integer({ min: 1, max: 4_194_304 }), { minLength: 1, maxLength: 30 });
  const picks = fc.array(fc.nat(), { minLength: 30, maxLength: 30 });
  await fc.assert(
    fc.property(pids, picks, fc.nat(), fc.nat(8), (all, pick, chosen, width) => {
      const parents = new Map(all.map((pid, index) => [pid, index === 0 ? 0 : all[pick[index] % index]]));
      const root = all[chosen % all.length];
      const descends = (pid) => pid === root || (pid !== 0 && descends(parents.get(pid)));
      const rows = [...parents].sort(([a], [b]) => a - b);
      const listing = rows.map((row) => `${row.map((pid) => String(pid).padStart(width)).join(" ")}\n`).join("");
      expect(familyIn(listing, root)).toEqual(new Set(all.filter(descends)));
    }),
  );
});

test("a listing with a loop, or none at all, leaves no one else in the family", () => {
  expect([familyIn("7 7\n8 9\n9 8\n", 7), familyIn("", 7)]).toEqual([new Set([7]), new Set([7])]);
});

test("attempts are read from their own two counters, whichever others a kernel has and in whatever order", async () => {
  const names = ["Forwarding", "InNoRoutes", "OutNoRoutes", "NoPorts", "InErrors"];
  const counters = fc.uniqueArray(fc.tuple(fc.constantFrom(...names), fc.nat()), { selector: ([name]) => name });
  const protocols = fc.shuffledSubarray(["Ip", "Icmp", "IcmpMsg", "Tcp", "Udp", "UdpLite"]);
  await fc.assert(
    fc.property(protocols, fc.array(counters, { minLength: 6, maxLength: 6 }), (present, all) => {
      const kernel = new Map(present.map((protocol, index) => [protocol, new Map(all[index])]));
      const rows = [...kernel].flatMap(([protocol, own]) => [
        [`${protocol}:`, ...own.keys()],
        [`${protocol}:`, ...own.values()],
      ]);
      expect(attemptsIn(rows.map((row) => `${row.join(" ")}\n`).join(""))).toBe(
        (kernel.get("Ip")?.get("OutNoRoutes") ?? 0) + (kernel.get("Udp")?.get("NoPorts") ?? 0),
      );
    }),
    { numRuns: 300 },
  );
});
