import { registerCustomCSSVariableTheme } from "@pierre/diffs";

const THEME = "reins";

/** Each keeps its contrast on the tint of a changed line. */
registerCustomCSSVariableTheme(THEME, {
  foreground: "var(--color-fg)",
  background: "var(--color-page)",
  "token-comment": "light-dark(#555863, #a9acb6)",
  "token-punctuation": "light-dark(#4a4d57, #b4b7c0)",
  "token-keyword": "light-dark(#8a2aa8, #dba6f5)",
  "token-function": "light-dark(#3040bd, #a9b4ff)",
  "token-constant": "light-dark(#075a85, #7fcdf5)",
  "token-string": "light-dark(#0b615a, #7fd8c8)",
  "token-string-expression": "light-dark(#0b615a, #7fd8c8)",
  "token-parameter": "var(--color-fg)",
  "token-link": "light-dark(#3040bd, #a9b4ff)",
  "token-inserted": "var(--color-ok)",
  "token-deleted": "var(--color-danger)",
});

/** The diff is drawn in a shadow root, which the page's styles reach only through variables. */
const STYLES = `
  :host {
    color-scheme: inherit;
    --diffs-bg: var(--color-page);
    --diffs-font-family: var(--font-geist-mono), ui-monospace, monospace;
    --diffs-header-font-family: var(--font-geist-sans), system-ui, sans-serif;
    --diffs-gap-block: 0px;
    --diffs-font-size: 12px;
    --diffs-font-features: "liga" 0, "calt" 0;
    --diffs-tab-size: 4;
    --diffs-fg-number-override: var(--color-muted);
    --diffs-addition-color-override: light-dark(#1fa358, #3fb872);
    --diffs-deletion-color-override: light-dark(#e5484d, #e5595e);
    --diffs-modified-color-override: var(--color-accent-solid);
    --diffs-fg-number-addition-override: var(--color-ok);
    --diffs-fg-number-deletion-override: var(--color-danger);
    --diffs-bg-separator-override: var(--color-subtle);
    --diffs-bg-context-override: var(--color-subtle);
  }
  [data-no-newline] span { opacity: 1; padding-left: 1ch; color: var(--color-muted); }
`;

export const highlighting = { theme: THEME, preferredHighlighter: "highlights", unsafeCSS: STYLES } as const;
