"use client";

import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { type Diagnostic, linter, lintGutter } from "@codemirror/lint";
import { tags } from "@lezer/highlight";
import CodeMirror, { EditorView } from "@uiw/react-codemirror";
import type { ReactNode } from "react";
import { readDefinition } from "@/lib/agents/read-definition";
import type { Finding } from "@/lib/base/read-document";

function diagnose({ state: { doc } }: EditorView): Diagnostic[] {
  const { errors, warnings } = readDefinition(doc.toString());

  function mark({ line, message }: Finding, severity: Diagnostic["severity"]): Diagnostic {
    const { from, to } = doc.line(Math.min(line, doc.lines));
    return { from, to, severity, message };
  }

  return [...errors.map((error) => mark(error, "error")), ...warnings.map((warning) => mark(warning, "info"))];
}

const theme = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "inherit", lineHeight: "1.65" },
  ".cm-content": { padding: "10px 0", caretColor: "var(--color-fg)" },
  ".cm-line": { paddingLeft: "2ch", textIndent: "-2ch" },
  ".cm-gutters": { background: "none", border: "none", color: "var(--color-muted)" },
  ".cm-lineNumbers": { paddingLeft: "6px" },
  ".cm-tooltip": { background: "var(--color-overlay)", border: "1px solid var(--color-line-strong)" },
});

const colours = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--color-accent)" },
  { tag: [tags.comment, tags.punctuation], color: "var(--color-muted)" },
]);

const extensions = [
  yaml(),
  syntaxHighlighting(colours),
  linter(diagnose, { delay: 200 }),
  lintGutter(),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "YAML", tabindex: "0" }),
];

const setup = {
  foldGutter: false,
  drawSelection: false,
  allowMultipleSelections: false,
  highlightActiveLine: false,
  highlightActiveLineGutter: false,
  highlightSelectionMatches: false,
  autocompletion: false,
  searchKeymap: false,
};

type YamlEditorProps = { value: string; onChange: (yaml: string) => void; readOnly: boolean };

export default function YamlEditor(props: YamlEditorProps): ReactNode {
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
