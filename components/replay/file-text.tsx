import { File } from "@pierre/diffs/react";
import { type ReactNode, useMemo } from "react";
import { highlighting } from "@/components/diffs/code-theme";
import { LARGE_DIFF_LINES } from "@/components/diffs/describe-file";
import { Highlighted } from "@/components/diffs/highlighted";
import { HIGHLIGHTED_LINES, NearWindow } from "@/components/diffs/patch-view";
import { visibleLines } from "@/components/diffs/visible-text";

const options = {
  ...highlighting,
  disableFileHeader: true,
  overflow: "wrap",
  tokenizeMaxLength: HIGHLIGHTED_LINES,
} as const;

export default function FileText({ path, text }: { path: string; text: string }): ReactNode {
  const file = useMemo(() => ({ name: path, contents: visibleLines(text.replaceAll("\r\n", "\n")) }), [path, text]);
  const view = <File file={file} options={options} />;
  const isLarge = text.split("\n", LARGE_DIFF_LINES).length === LARGE_DIFF_LINES;
  return <Highlighted path={path}>{isLarge ? <NearWindow>{view}</NearWindow> : view}</Highlighted>;
}
