import { ReinsError } from "./errors";

export type Transitions<Status extends string> = {
  /** The statuses that still have a way forward. */
  open: Status[];
  isFinal(status: Status): boolean;
  check(from: Status, to: Status): void;
};

export function transitions<Status extends string>(
  noun: string,
  table: Record<Status, readonly NoInfer<Status>[]>,
): Transitions<Status> {
  const isOpen = (status: string): status is Status =>
    Object.entries<readonly Status[]>(table).some(([from, next]) => from === status && next.length > 0);
  return {
    open: Object.keys(table).filter(isOpen),
    isFinal: (status) => table[status].length === 0,
    check(from, to) {
      if (!table[from].includes(to)) {
        throw new ReinsError(
          "conflict",
          `This ${noun}'s status is ${from}, which cannot change to ${to}. Read it again.`,
        );
      }
    },
  };
}
