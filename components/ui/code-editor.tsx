"use client";

import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, linter, lintGutter } from "@codemirror/lint";
import { tags } from "@lezer/highlight";
import CodeMirror, { EditorView } from "@uiw/react-codemirror";
import { type ReactNode, useMemo } from "react";
import type { Finding, Reading } from "@/lib/base/read-document";
import { setup, theme } from "./editor-look";

type Read = (text: string) => Reading<unknown>;

function diagnose({ state: { doc } }: EditorView, read: Read): Diagnostic[] {
  const { errors, warnings } = read(doc.toString());

  function mark({ line, message }: Finding, severity: Diagnostic["severity"]): Diagnostic {
    const { from, to } = doc.line(Math.min(line, doc.lines));
    return { from, to, severity, message };
  }

  return [...errors.map((error) => mark(error, "error")), ...warnings.map((warning) => mark(warning, "info"))];
}

const colours = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--color-accent)" },
  { tag: [tags.comment, tags.punctuation], color: "var(--color-muted)" },
]);

const hangingIndent = EditorView.theme({
  ".cm-line": { paddingLeft: "2ch", textIndent: "-2ch" },
  ".cm-lineNumbers": { paddingLeft: "6px" },
});

type CodeEditorProps = {
  label: string;
  value: string;
  onChange: (text: string) => void;
  /** Its findings are marked at their lines. It must keep its identity between renders. */
  read: Read;
  readOnly?: boolean;
};

/** For YAML, and so JSON too. It is large, so load it with `next/dynamic`. */
export default function CodeEditor({ label, read, ...props }: CodeEditorProps): ReactNode {
  const extensions = useMemo(
    () => [
      yaml(),
      syntaxHighlighting(colours),
      linter((view) => diagnose(view, read), { delay: 200 }),
      lintGutter(),
      EditorView.lineWrapping,
      hangingIndent,
      EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
    ],
    [label, read],
  );
  // Tab is left to move the focus, or a keyboard could never leave the editor.
  return (
    <CodeMirror
      {...props}
      theme={theme}
      extensions={extensions}
      basicSetup={setup}
      indentWithTab={false}
      className="h-full"
    />
  );
}
