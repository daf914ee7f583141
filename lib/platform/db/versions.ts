/** Refuses a database that has had `applied` of this version's `known` migrations, if it cannot be used or brought up to date. */
export function checkVersion(name: string, applied: number, known: number, mayMigrate: boolean): void {
  if (applied > known) {
    throw new Error(`${name} was written by a newer version of Reins. Upgrade Reins to open it.`);
  }
  if (applied < known && !mayMigrate) {
    throw new Error(`${name} is empty, or from an older version of Reins. Run "reins start" on it first.`);
  }
}
