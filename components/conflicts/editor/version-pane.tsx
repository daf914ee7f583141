"use client";

import CodeMirror, { Decoration, EditorView } from "@uiw/react-codemirror";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { followLine, newLines } from "./compare-lines";
import type { Side, Texts } from "./hunks";
import { paneExtensions, paneProps, revealLine, tints } from "./look";

export type Version = Side | "base";

/** A line of the result, with the text that it was then a line of. */
export type Spot = { text: string; line: number };

/** A side's own lines, or the lines of the base that a side did away with. */
function changedLines(version: Version, texts: Texts): number[] {
  const others = version === "base" ? [texts.branch, texts.proposal] : [texts.base];
  return [...new Set(others.flatMap((other) => newLines(other ?? "", texts[version] ?? "")))];
}

type VersionPaneProps = { version: Version; label: string; texts: Texts; spot: Spot };

export function VersionPane({ version, label, texts, spot }: VersionPaneProps): ReactNode {
  const text = texts[version] ?? "";
  const [view, setView] = useState<EditorView>();
  const extensions = useMemo(() => {
    const changed = EditorView.decorations.compute([], ({ doc }) =>
      Decoration.set(
        changedLines(version, texts).map((line) => tints[version].range(doc.line(line).from)),
        true,
      ),
    );
    return [paneExtensions(label, true), changed];
  }, [version, label, texts]);
  useEffect(() => view && revealLine(view, followLine(spot.text, text, spot.line)), [view, spot, text]);
  return <CodeMirror {...paneProps} value={text} editable={false} extensions={extensions} onCreateEditor={setView} />;
}
