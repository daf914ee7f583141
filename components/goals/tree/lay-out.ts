import type { Place, Size } from "@/components/teams/arrange";
import { isFork, type TreeNode } from "./nodes";

export type Spot = Place & { node: TreeNode; depth: number };

/** `spots` is in the order of the nodes that it was made from. */
export type Layout = Size & { spots: ReadonlyMap<string, Spot> };

const UNIT: Size = { width: 200, height: 72 };
const HAPPENING: Size = { width: 168, height: 52 };
/** A trunk runs down the middle of each gap. A unit's is wider, since its toggle sits in it too. */
const GAP = { unit: 48, happening: 28, row: 24 };
const BEND = 12;

function gapAfter(node: TreeNode | null): number {
  return node?.kind === "unit" ? GAP.unit : GAP.happening;
}

/** A unit that can have work of its own keeps its row for that, so its forks need not make way when it comes. */
function startsRow(node: TreeNode): boolean {
  const { parent } = node;
  if (parent === null) {
    return false;
  }
  const keepsRow = parent.kind === "unit" && parent.unit.kind !== "experiment";
  return parent.children[0] !== node || (isFork(node) && keepsRow);
}

/**
 * Takes nodes in the order of `walk`. A first child goes beside its parent and any other on a new row, so a place
 * depends only on the nodes before it, and a task's proposals and decisions move nothing.
 */
export function layOut(nodes: TreeNode[]): Layout {
  const spots = new Map<string, Spot>();
  let top = 0;
  let width = 0;
  for (const node of nodes) {
    const size = node.kind === "unit" ? UNIT : HAPPENING;
    const parent = spots.get(node.parent?.id ?? "");
    const x = parent ? parent.x + parent.width + gapAfter(parent.node) : 0;
    top += startsRow(node) ? UNIT.height + GAP.row : 0;
    width = Math.max(width, x + size.width);
    spots.set(node.id, {
      ...size,
      node,
      x,
      y: top + (UNIT.height - size.height) / 2,
      depth: (parent?.depth ?? -1) + 1,
    });
  }
  return { spots, width, height: top + UNIT.height };
}

function middleOf({ y, height }: Place): number {
  return y + height / 2;
}

/** The SVG path to `child` from its parent, or onward down the trunk from a sibling above it. */
export function lineBetween(from: Spot, child: Spot): string {
  const [start, end, trunk] = [middleOf(from), middleOf(child), child.x - gapAfter(child.node.parent) / 2];
  if (start === end) {
    return `M${from.x + from.width},${start} H${child.x}`;
  }
  const departure =
    from.depth === child.depth
      ? `M${trunk},${start - BEND}`
      : `M${from.x + from.width},${start} H${trunk - BEND} q${BEND},0 ${BEND},${BEND}`;
  return `${departure} V${end - BEND} q0,${BEND} ${BEND},${BEND} H${child.x}`;
}

/** The node that a key leads to. Up and down stay at one depth, and pass from one family into the next. */
export function stepFrom({ spots }: Layout, from: Spot, key: string): TreeNode | undefined {
  const level = [...spots.values()].filter(({ depth }) => depth === from.depth);
  const moves: Record<string, TreeNode | undefined> = {
    ArrowLeft: from.node.parent ?? undefined,
    ArrowRight: from.node.children[0],
    ArrowUp: level[level.indexOf(from) - 1]?.node,
    ArrowDown: level[level.indexOf(from) + 1]?.node,
    Home: level[0]?.node,
    End: level.at(-1)?.node,
  };
  return key in moves ? (moves[key] ?? from.node) : undefined;
}
