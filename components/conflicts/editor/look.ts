import { Decoration, EditorState, EditorView, type Extension, type SelectionRange } from "@uiw/react-codemirror";
import { setup, theme } from "@/components/ui/editor-look";

const LINES_ABOVE = 2;

/** Each side keeps its tint in every pane. */
export const tints = {
  base: Decoration.line({ class: "bg-hover" }),
  branch: Decoration.line({ class: "bg-accent-soft" }),
  proposal: Decoration.line({ class: "bg-ok-soft" }),
  marker: Decoration.line({ class: "bg-subtle text-muted" }),
  current: Decoration.line({ class: "shadow-[inset_2px_0_var(--color-attention)]" }),
};

export const paneProps = {
  theme,
  basicSetup: { ...setup, closeBrackets: false, bracketMatching: false, indentOnInput: false },
  // Tab is left to move the focus, or a keyboard could never leave the editor.
  indentWithTab: false,
  // Under 16 px, a phone zooms in on the editor that has the focus.
  className: "h-full font-mono text-xs max-md:[&_[aria-readonly=false]:focus]:text-lg",
};

/** A reveal leaves the window where it is. Typing scrolls as it usually does. */
function scrollPaneOnly(view: EditorView, { head }: SelectionRange, { y }: { y: string }): boolean {
  if (y === "start") {
    view.scrollDOM.scrollTop = view.lineBlockAt(head).top + view.documentPadding.top;
  }
  return y === "start";
}

export function paneExtensions(label: string, readOnly: boolean): Extension[] {
  return [
    // By default any carriage return would be read as a line break, and lost.
    EditorState.lineSeparator.of("\n"),
    EditorView.clipboardInputFilter.of((text) => text.replaceAll("\r\n", "\n")),
    EditorView.lineWrapping,
    EditorView.scrollHandler.of(scrollPaneOnly),
    EditorView.contentAttributes.of({
      "aria-label": label,
      "aria-readonly": String(readOnly),
      tabindex: "0",
    }),
  ];
}

export function revealLine(view: EditorView, line: number): void {
  const { doc } = view.state;
  const { from } = doc.line(Math.max(1, Math.min(line - LINES_ABOVE, doc.lines)));
  view.dispatch({ effects: EditorView.scrollIntoView(from, { y: "start" }) });
}
