import { inTurn } from "../turns";
import { cluster } from "./connection";

/** `inTurn`, across every process that shares the database. */
export function exclusively<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
  return inTurn(key, () => cluster()?.holding(key, work) ?? work());
}
