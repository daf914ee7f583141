import { Graph, layout } from "@dagrejs/dagre";

export type Link = { id: string; depends_on: string[] };
export type Size = { width: number; height: number };
export type Box = Link & Size;
export type Place = Size & { x: number; y: number };
export type Arrangement = Size & { places: Map<string, Place> };

export const CARD: Size = { width: 208, height: 76 };

const GAP = { x: 44, y: 16 };

/** Past this many boxes and links, dagre takes seconds, and on a long chain it overflows the stack. */
const MOST_FOR_DAGRE = 200;

const TALLEST_COLUMN = 25;

function withDagre(boxes: Box[]): [string, Place][] {
  const graph = new Graph().setGraph({ rankdir: "LR", nodesep: GAP.y, ranksep: GAP.x });
  const sized = boxes.map(({ id, width, height }) => ({ id, width, height, x: 0, y: 0 }));
  for (const node of sized) {
    graph.setNode(node.id, node);
  }
  for (const { id, depends_on } of boxes) {
    for (const dependency of depends_on) {
      graph.setEdge(dependency, id, {});
    }
  }
  layout(graph);
  return sized.map(({ id, x, y, width, height }) => [id, { x: x - width / 2, y: y - height / 2, width, height }]);
}

/** Each stage depends only on those before it. Boxes that a cycle holds back come last. */
function stagesOf(boxes: Box[]): Box[][] {
  const waiting = new Map(boxes.map((box) => [box, box.depends_on.length]));
  const dependents = new Map<string, Box[]>(boxes.map(({ id }) => [id, []]));
  for (const box of boxes) {
    for (const dependency of box.depends_on) {
      dependents.get(dependency)?.push(box);
    }
  }
  const stages = [boxes.filter((box) => box.depends_on.length === 0)];
  for (const stage of stages) {
    const next: Box[] = [];
    for (const box of stage.flatMap(({ id }) => dependents.get(id) ?? [])) {
      const unmet = (waiting.get(box) ?? 0) - 1;
      waiting.set(box, unmet);
      next.push(...(unmet === 0 ? [box] : []));
    }
    stages.push(...(next.length > 0 ? [next] : []));
  }
  return [...stages, boxes.filter((box) => waiting.get(box) !== 0)];
}

function inColumns(boxes: Box[]): [string, Place][] {
  const places: [string, Place][] = [];
  let x = 0;
  for (const stage of stagesOf(boxes)) {
    for (let first = 0; first < stage.length; first += TALLEST_COLUMN) {
      const column = stage.slice(first, first + TALLEST_COLUMN);
      let y = 0;
      for (const { id, width, height } of column) {
        places.push([id, { x, y, width, height }]);
        y += height + GAP.y;
      }
      x += Math.max(...column.map(({ width }) => width)) + GAP.x;
    }
  }
  return places;
}

/** Sets boxes out from left to right, each after those that it depends on. */
export function arrange(boxes: Box[]): Arrangement {
  const weight = boxes.reduce((sum, box) => sum + 1 + box.depends_on.length, 0);
  const places = weight > 0 && weight <= MOST_FOR_DAGRE ? withDagre(boxes) : inColumns(boxes);
  return {
    places: new Map(places),
    width: Math.max(0, ...places.map(([, { x, width }]) => x + width)),
    height: Math.max(0, ...places.map(([, { y, height }]) => y + height)),
  };
}
