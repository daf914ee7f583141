import { EditorView } from "@uiw/react-codemirror";

export const theme = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "inherit", lineHeight: "1.65" },
  ".cm-content": { padding: "10px 0", caretColor: "var(--color-fg)" },
  ".cm-gutters": { background: "none", border: "none", color: "var(--color-muted)" },
  ".cm-tooltip": { background: "var(--color-overlay)", border: "1px solid var(--color-line-strong)" },
});

export const setup = {
  foldGutter: false,
  drawSelection: false,
  allowMultipleSelections: false,
  highlightActiveLine: false,
  highlightActiveLineGutter: false,
  highlightSelectionMatches: false,
  autocompletion: false,
  searchKeymap: false,
};
