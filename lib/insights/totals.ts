import { z } from "zod";
import type { Author, Finding } from "./facts";
import { dayOf } from "./period";
import { counts, Tally } from "./tally";

const author = z.object({ agentId: z.string(), revision: z.string() });

export const summary = z.object({
  teams: z.array(z.object({ authors: z.array(author), counts })),
  days: z.array(z.object({ day: z.string(), counts })),
});

export type Summary = z.infer<typeof summary>;

export function authorKey({ agentId, revision }: Author): string {
  return `${agentId}@${revision}`;
}

/**
 * All that a span's figures are made from. Each fact is counted once, for the team of revisions that had a hand in it,
 * so any grouping can be made of the teams afterwards. Verdicts are also counted by day.
 */
export class Totals {
  readonly #teams = new Map<string, { authors: Author[]; tally: Tally }>();
  readonly #days = new Map<string, Tally>();

  add({ fact, at, authors }: Finding): void {
    this.#team(authors).add(fact);
    if (fact.kind === "verdict") {
      this.on(dayOf(at)).add(fact);
    }
  }

  merge({ teams, days }: Summary): void {
    for (const team of teams) {
      this.#team(team.authors).merge(team.counts);
    }
    for (const one of days) {
      this.on(one.day).merge(one.counts);
    }
  }

  on(day: string): Tally {
    return this.#days.getOrInsertComputed(day, () => new Tally());
  }

  teams(): Summary["teams"] {
    return [...this.#teams.values()].map(({ authors, tally }) => ({ authors, counts: tally.counts() }));
  }

  summary(): Summary {
    return { teams: this.teams(), days: [...this.#days].map(([day, tally]) => ({ day, counts: tally.counts() })) };
  }

  #team(members: Author[]): Tally {
    const distinct = new Map(members.map((member) => [authorKey(member), member]));
    const key = [...distinct.keys()].sort().join();
    const found = () => ({ authors: [...distinct.values()].map((one) => author.parse(one)), tally: new Tally() });
    return this.#teams.getOrInsertComputed(key, found).tally;
  }
}
