import { getFiletypeFromFileName, preloadHighlighter } from "@pierre/diffs";
import type { ReactNode } from "react";
import { useLoaded } from "@/components/api/use-loaded";
import { Query } from "@/components/ui/query";
import { Loading } from "@/components/ui/states";
import { highlighting } from "./code-theme";
import { loadLexer } from "./lexers";

type Props = { path: string; placeholder?: ReactNode; children: ReactNode };

function loadHighlighter(language: string): Promise<unknown> {
  const { theme, preferredHighlighter } = highlighting;
  return Promise.all([loadLexer(language), preloadHighlighter({ themes: [theme], langs: [], preferredHighlighter })]);
}

/** Waits for a file's highlighter. Until then a diff has no height, and a list would take that for room to fill. */
export function Highlighted({ path, placeholder = <Loading />, children }: Props): ReactNode {
  const language = getFiletypeFromFileName(path);
  const highlighter = useLoaded(`highlighter of ${language}`, () => loadHighlighter(language));
  return highlighter.isPending ? placeholder : <Query of={highlighter}>{() => children}</Query>;
}
