import { type Document, isCollection, isMap, isScalar, isSeq, parseDocument, visit } from "yaml";

export type YamlPath = readonly (string | number)[];

/** Why a form cannot write to this document without losing some of it, or nothing when it can. */
export function obstacleToEditing(document: Document): string | undefined {
  if (document.errors.length > 0) {
    return "The YAML has a syntax error. Fix it there, and the form follows.";
  }
  let aliased = false;
  visit(document, {
    Alias: () => {
      aliased = true;
    },
  });
  return aliased ? "The YAML uses aliases, which a form cannot keep. Edit it there." : undefined;
}

/** A scalar as it was written, so that `4.10` does not read as `4.1`. A collection reads as JSON. */
export function textAt(document: Document, path: YamlPath): string {
  const node = document.getIn(path, true);
  if (isScalar(node)) {
    return node.value === null ? "" : (node.source ?? "");
  }
  return isCollection(node) ? JSON.stringify(node, null, 2) : "";
}

/** The paths of a list's items, or nothing when there is no list. */
export function itemsAt(document: Document, path: YamlPath): YamlPath[] | undefined {
  const node = document.getIn(path, true);
  return isSeq(node) ? node.items.map((_, index) => [...path, index]) : undefined;
}

/** A list's items, or a map's entries as `key=value`. */
export function textsAt(document: Document, path: YamlPath): string[] {
  const node = document.getIn(path, true);
  if (isMap(node)) {
    return node.items.map(({ key }) => `${key}=${textAt(document, [...path, String(key)])}`);
  }
  return itemsAt(document, path)?.map((item) => textAt(document, item)) ?? [];
}

/** Sets one value, or removes it when given `undefined`. The other values and their comments stay. */
export function editYaml(text: string, path: YamlPath, value: unknown): string {
  const document = parseDocument(text);
  if (value === undefined) {
    remove(document, path);
  } else {
    set(document, path, value);
  }
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

function set(document: Document, path: YamlPath, value: unknown): void {
  for (const [depth, key] of path.entries()) {
    const above = path.slice(0, depth);
    const owner = document.getIn(above, true);
    const indexed = typeof key === "number";
    // An empty one is made anew too, or `[]` would keep all that is added to it on one line.
    if (!isCollection(owner) || isSeq(owner) !== indexed || owner.items.length === 0) {
      replace(document, above, indexed ? [] : {});
    }
  }
  replace(document, path, value);
}

function replace(document: Document, path: YamlPath, value: unknown): void {
  const node = document.createNode(value);
  const old = document.getIn(path, true);
  if (isScalar(old) || isCollection(old)) {
    node.comment = old.comment;
    node.commentBefore = old.commentBefore;
  }
  visit(node, {
    Seq: (_key, list) => {
      list.flow = list.items.length > 0 && list.items.every((item) => isScalar(item));
    },
  });
  document.setIn(path, node);
}

/** A map that is left empty goes too. An empty list stays, since `[]` means "none". */
function remove(document: Document, path: YamlPath): void {
  if (!document.hasIn(path)) {
    return;
  }
  document.deleteIn(path);
  const above = path.slice(0, -1);
  const owner = document.getIn(above, true);
  if (above.length > 0 && isMap(owner) && owner.items.length === 0) {
    remove(document, above);
  }
}
