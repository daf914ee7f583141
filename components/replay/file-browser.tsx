"use client";

import { ORPCError } from "@orpc/client";
import { keepPreviousData, useInfiniteQuery, useQuery } from "@tanstack/react-query";
import { File, FileSymlink, Folder, FolderGit2, type LucideIcon } from "lucide-react";
import { Fragment, lazy, type ReactNode, Suspense } from "react";
import { api, client } from "@/components/api/client";
import { FileStatus } from "@/components/diffs/file-marks";
import { visibleName } from "@/components/diffs/visible-text";
import { Button } from "@/components/ui/button";
import { Query } from "@/components/ui/query";
import { Loading } from "@/components/ui/states";
import { useUrlState } from "@/components/ui/use-url-state";
import { formatBytes, limits } from "@/lib/base/limits";
import type { Contents, FolderEntry } from "@/lib/goals/exploration/replay-schema";
import type { CommitRange } from "@/lib/proposals/diffs/schema";
import type { ChangedFile } from "@/lib/proposals/schema";

const FileText = lazy(() => import("./file-text"));

const icons: Record<FolderEntry["kind"], LucideIcon> = {
  folder: Folder,
  file: File,
  link: FileSymlink,
  submodule: FolderGit2,
};

type Place = { path: string; onOpen: (path: string) => void };

function Crumbs({ root, path, onOpen }: Place & { root: string }): ReactNode {
  const names = path === "" ? [] : path.split("/");
  return (
    <nav aria-label="Path" className="flex flex-wrap items-center border-b bg-subtle px-2 font-mono text-xs">
      {[root, ...names].map((name, depth) => {
        const target = names.slice(0, depth).join("/");
        return (
          <Fragment key={target}>
            {depth > 0 && <span className="text-muted">/</span>}
            <button
              type="button"
              aria-current={target === path || undefined}
              onClick={() => onOpen(target)}
              className="wrap-anywhere min-h-11 rounded px-1.5 text-left text-accent -outline-offset-2 hover:underline aria-[current]:font-medium aria-[current]:text-fg md:min-h-9"
            >
              {visibleName(name)}
            </button>
          </Fragment>
        );
      })}
    </nav>
  );
}

/** A folder counts as modified when anything under it has changed. */
function statusOf(path: string, changed: ChangedFile[]): ChangedFile["status"] | undefined {
  const change = changed.find((file) => file.path === path || file.path.startsWith(`${path}/`));
  return change && (change.path === path ? change.status : "modified");
}

function Entries({
  entries,
  changed,
  path,
  onOpen,
}: Place & { entries: FolderEntry[]; changed: ChangedFile[] }): ReactNode {
  return (
    <ul aria-label="Files" className="divide-y">
      {entries.map(({ name, kind, bytes }) => {
        const Icon = icons[kind];
        const target = path === "" ? name : `${path}/${name}`;
        const status = statusOf(target, changed);
        return (
          <li key={name}>
            <button
              type="button"
              onClick={() => onOpen(target)}
              className="flex h-11 w-full items-center gap-2 px-3.5 text-left -outline-offset-2 hover:bg-subtle md:h-8"
            >
              <Icon className="size-3.5 text-muted" />
              <span className="truncate font-mono text-xs">{visibleName(name)}</span>
              {status && <FileStatus status={status} />}
              {bytes !== null && (
                <span className="ml-auto shrink-0 text-muted text-xs tabular-nums">{bytes.toLocaleString("en")} B</span>
              )}
            </button>
          </li>
        );
      })}
    </ul>
  );
}

function Remark({ children }: { children: ReactNode }): ReactNode {
  return <p className="px-3.5 py-2.5 text-muted">{children}</p>;
}

function whyNoText(file: Contents): string {
  switch (file.kind) {
    case "link":
      return `A symbolic link to ${visibleName(file.text)}.`;
    case "binary":
      return `A binary file, ${file.bytes.toLocaleString("en")} bytes.`;
    case "too_large":
      return `Over the limit of ${formatBytes(limits.diffFileBytes)} for a file to be shown.`;
    case "submodule":
      return `A submodule, at commit ${file.commit}.`;
    default:
      return "It is empty.";
  }
}

type FileBrowserProps = { stepId: string /** From the base to the step's files. */; range: CommitRange };

function Opened({ stepId, range, ...place }: FileBrowserProps & Place): ReactNode {
  const { path } = place;
  const changed = useQuery(api.projects.changes.queryOptions({ input: range, meta: { immutable: true } })).data;
  const query = useInfiniteQuery({
    // Keyed by the commit, which most steps share with their neighbours.
    queryKey: [...api.exploration.files.key(), range.id, range.to, path],
    queryFn: ({ pageParam }) => client.exploration.files({ id: stepId, path, cursor: pageParam }),
    initialPageParam: "",
    getNextPageParam: (last) => (last.kind === "folder" ? last.next_cursor : null),
    placeholderData: keepPreviousData,
    meta: { immutable: true },
  });

  function show(pages: Contents[]): ReactNode {
    const [first] = pages;
    const entries = pages.flatMap((page) => (page.kind === "folder" ? page.items : []));
    if (entries.length > 0) {
      return <Entries entries={entries} changed={changed?.files ?? []} {...place} />;
    }
    if (first?.kind === "text" && first.text !== "") {
      return (
        <Suspense fallback={<Loading />}>
          <FileText path={path} text={first.text} />
        </Suspense>
      );
    }
    return first && <Remark>{whyNoText(first)}</Remark>;
  }

  if (query.error instanceof ORPCError && query.error.status === 404) {
    return <Remark>Nothing was at this path at this step.</Remark>;
  }
  return (
    <>
      <Query of={query}>{({ pages }) => show(pages)}</Query>
      {query.hasNextPage && (
        <Button className="m-2" pending={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
          Show more
        </Button>
      )}
    </>
  );
}

/** The path stays as the step changes, so scrubbing shows one file through time. */
export function FileBrowser(props: FileBrowserProps): ReactNode {
  const [path, setPath] = useUrlState("path");
  return (
    <div className="overflow-clip rounded-lg border">
      <Crumbs root={props.range.id} path={path} onOpen={setPath} />
      <Opened key={path} {...props} path={path} onOpen={setPath} />
    </div>
  );
}
