import { type Arrangement, arrange, CARD, type Link, type Place } from "@/components/teams/arrange";

type Shape = Link & { parent_id: string | null };

export type Placed = Place & { id: string; isGroup: boolean };

const GROUP_HEADER = 40;
const PADDING = 14;

function childrenByParent(shapes: Shape[]): Map<string | null, Shape[]> {
  const children = new Map<string | null, Shape[]>();
  for (const shape of shapes) {
    const siblings = children.get(shape.parent_id) ?? [];
    siblings.push(shape);
    children.set(shape.parent_id, siblings);
  }
  return children;
}

/** Places all under `rootId`, with each plan as a frame around its own tasks. A frame comes before what it holds. */
export function nest(shapes: Shape[], rootId: string): Placed[] {
  const children = childrenByParent(shapes);
  const interiors = new Map<string, Arrangement>();

  function arrangeUnder(id: string): Arrangement {
    const boxes = (children.get(id) ?? []).map((child) => {
      if (!children.has(child.id)) {
        return { ...child, ...CARD };
      }
      const { width, height } = arrangeUnder(child.id);
      return { ...child, width: width + 2 * PADDING, height: height + GROUP_HEADER + PADDING };
    });
    const interior = arrange(boxes);
    interiors.set(id, interior);
    return interior;
  }

  function placeUnder(parentId: string, left: number, top: number): Placed[] {
    return [...(interiors.get(parentId)?.places ?? [])].flatMap(([id, place]) => {
      const placed = { ...place, id, x: left + place.x, y: top + place.y, isGroup: interiors.has(id) };
      return [placed, ...placeUnder(id, placed.x + PADDING, placed.y + GROUP_HEADER)];
    });
  }

  arrangeUnder(rootId);
  return placeUnder(rootId, 0, 0);
}
