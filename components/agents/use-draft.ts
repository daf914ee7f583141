"use client";

import { useMemo, useState } from "react";
import type { Document } from "yaml";
import type { Definition } from "@/lib/agents/definition";
import { readDefinition } from "@/lib/agents/read-definition";
import type { Reading } from "@/lib/base/read-document";
import { openYaml } from "./edit-yaml";

/** What is stored. An agent that does not exist yet has no revision. */
export type Stored = { yaml: string; revision: string | null };

/** The YAML is the only state: the form and the text editor are two views of it. */
export type Draft = {
  yaml: string;
  document: Document;
  reading: Reading<Definition>;
  changed: boolean;
  /** The revision that the edits began from. */
  base: string | null;
  write: (yaml: string) => void;
  discard: () => void;
};

/** As much of a draft as a field needs, so that other YAML can be edited with the same fields. */
export type Editable = Pick<Draft, "yaml" | "document" | "write"> & { reading: Reading<unknown> };

/** Follows what is stored until the first edit, and again after `discard`. */
export function useDraft(stored: Stored): Draft {
  const [edited, setEdited] = useState<Stored | null>(null);
  // A save has come back from the server, or the edits were undone.
  if (edited?.yaml === stored.yaml) {
    setEdited(null);
  }
  const { yaml, revision } = edited ?? stored;
  const parsed = useMemo(() => ({ document: openYaml(yaml), reading: readDefinition(yaml) }), [yaml]);
  return {
    yaml,
    ...parsed,
    changed: edited !== null,
    base: revision,
    write: (text) => setEdited({ yaml: text, revision }),
    discard: () => setEdited(null),
  };
}
