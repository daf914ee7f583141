import {
  type Document,
  isCollection,
  isMap,
  isScalar,
  isSeq,
  parseDocument,
  type Tags,
  visit,
  YAMLParseError,
} from "yaml";
import { limits } from "@/lib/base/limits";
import { parseYaml } from "@/lib/base/parse-yaml";
import { OverLimit } from "@/lib/base/written";

export type YamlPath = readonly (string | number)[];

/** A number may be meant as text, so `007` and `1e3` are written back as they were. */
function keepingSpellings(tags: Tags): Tags {
  return tags.map((tag) => {
    if (typeof tag === "string" || tag.collection || !/:(int|float)$/.test(tag.tag)) {
      return tag;
    }
    return { ...tag, stringify: (node, ...rest) => node.source ?? tag.stringify?.(node, ...rest) ?? "" };
  });
}

function faultIn(text: string): Error | undefined {
  try {
    parseYaml(text);
    return undefined;
  } catch (error) {
    return error instanceof Error ? error : undefined;
  }
}

/** The yaml package's own parser has no bounds, so a text that is over a limit opens as an empty one with an error. */
export function openYaml(text: string): Document {
  const fault = text.length > limits.agentFileBytes ? new OverLimit(0, "It is too long") : faultIn(text);
  const options = { uniqueKeys: false, customTags: keepingSpellings };
  const document = parseDocument(fault instanceof OverLimit ? "" : text, options);
  if (fault) {
    document.errors.push(new YAMLParseError([0, 0], "IMPOSSIBLE", fault.message));
  }
  return document;
}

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
  const document = openYaml(text);
  if (isMap(document.contents) && document.contents.flow) {
    unbracket(document);
  }
  if (value === undefined) {
    remove(document, path);
  } else {
    set(document, path, value);
  }
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

/** What a form adds is YAML, and a text that still began as JSON would be held to JSON's rules. */
function unbracket(document: Document): void {
  visit(document, {
    Collection: (_key, node) => {
      node.flow = node.items.length === 0;
    },
    Scalar: (key, node) => {
      node.type = key === "key" ? undefined : node.type;
    },
  });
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
