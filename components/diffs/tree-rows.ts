import type { ChangedFile } from "@/lib/proposals/schema";

/** A folder's `path` ends in a slash, so it differs from that of a file which it replaces. */
export type TreeRow = { path: string; name: string; depth: number; file: ChangedFile | null };

type Node = { children: Map<string, Node>; file: ChangedFile | null };

function nest(files: ChangedFile[]): Node {
  const root: Node = { children: new Map(), file: null };
  for (const file of files) {
    let node = root;
    for (const name of file.path.split(/(?<=\/)/)) {
      const child = node.children.get(name) ?? { children: new Map(), file: null };
      node.children.set(name, child);
      node = child;
    }
    node.file = file;
  }
  return root;
}

/** A folder that holds only a folder shares its row. */
function joined(name: string, node: Node): [string, Node] {
  const [only] = node.children.size === 1 ? node.children : [];
  return only && only[1].file === null ? joined(name + only[0], only[1]) : [name, node];
}

/** The files in their own order, under their folders. */
export function treeRows(files: ChangedFile[], closed: ReadonlySet<string>): TreeRow[] {
  const rows: TreeRow[] = [];
  function add(folder: Node, prefix: string, depth: number): void {
    for (const child of folder.children) {
      const [name, node] = joined(...child);
      const path = prefix + name;
      rows.push({ path, name, depth, file: node.file });
      if (!closed.has(path)) {
        add(node, path, depth + 1);
      }
    }
  }
  add(nest(files), "", 0);
  return rows;
}
