export function childrenByParent<Unit extends { parent_id: string | null }>(
  units: Iterable<Unit>,
): Map<string | null, Unit[]> {
  const children = new Map<string | null, Unit[]>();
  for (const unit of units) {
    const siblings = children.get(unit.parent_id) ?? [];
    siblings.push(unit);
    children.set(unit.parent_id, siblings);
  }
  return children;
}

/** Each unit under `rootId` followed by its own tasks, with how far below the root it is. */
export function inTreeOrder<Unit extends { id: string; parent_id: string | null }>(
  units: Iterable<Unit>,
  rootId: string,
): { unit: Unit; depth: number }[] {
  const children = childrenByParent(units);
  const under = (id: string, depth: number): { unit: Unit; depth: number }[] =>
    (children.get(id) ?? []).flatMap((unit) => [{ unit, depth }, ...under(unit.id, depth + 1)]);
  return under(rootId, 0);
}
