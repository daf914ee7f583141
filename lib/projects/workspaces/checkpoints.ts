import { readFile, readlink } from "node:fs/promises";
import { commitTree, pin, treeOf } from "@/lib/platform/git/objects";
import { type GitResult, git, tryGit } from "@/lib/platform/git/run-git";
import { findSandbox } from "@/lib/platform/process/sandbox";
import { launcherFor } from "@/lib/platform/process/sandboxed-shell";
import { ChangeFinder, type Changes } from "./change-finder";
import type { Layout } from "./layout";
import { nextTick, onDisk, type Stamp, stampOf, typeOf } from "./scan";
import type { Contents, Slot } from "./slot";
import { feedGit, gitOptions, type WorkTree } from "./work-tree";

/** Where a checkpoint takes a changed path from. */
type Source = "base" | "disk" | "nowhere";

/** Turns the files of a slot that was just prepared into a chain of commits. */
export class Checkpoints {
  last: string;
  private lastTree: string | undefined;
  private pinned: string | undefined;
  private finder: ChangeFinder | undefined;
  private indexRead: Promise<void> | undefined;
  /** Paths that the index may hold beyond those of the starting files. */
  private readonly added = new Set<string>();
  private readonly tree: WorkTree;

  constructor(
    private readonly slot: Slot,
    private readonly start: Contents,
    private readonly layouts: { base: Layout; files: Layout },
  ) {
    this.last = start.files;
    this.tree = slot.workTree("checkpoint");
  }

  async git(args: string[], signal: AbortSignal | undefined): Promise<GitResult> {
    await this.readIndex();
    const options = gitOptions(this.tree);
    return tryGit(args, { ...options, signal: signal ?? options.signal });
  }

  async take(runId: string, busy: boolean): Promise<string> {
    const setupFolders = this.start.snapshot?.ignored.filter((folder) => !this.layouts.files.has(folder));
    this.finder ??= new ChangeFinder(this.tree, this.layouts.base, new Set(setupFolders), this.slot.files.stamps);
    const changes = await this.finder.find();
    if (changes.paths.length > 0) {
      await nextTick(this.slot.folder);
    }
    if (await this.stage(changes, busy)) {
      await this.commit(runId);
    }
    this.finder.acknowledge();
    const pinning = `${runId} ${this.last}`;
    if (this.last !== this.start.base && this.pinned !== pinning) {
      await pin(this.tree.store, `runs/${runId}`, this.last);
      this.pinned = pinning;
    }
    return this.last;
  }

  private readIndex(): Promise<void> {
    this.indexRead ??= git(["read-tree", this.start.files], gitOptions(this.tree)).then(() =>
      this.closeSubmodules([...this.layouts.files.keys()].filter((file) => this.isSubmodule(file))),
    );
    return this.indexRead;
  }

  /** Otherwise a `git status` would start git inside each, under whatever configuration an agent left there. */
  private closeSubmodules(paths: string[]): Promise<void> {
    return feedGit(this.tree, ["update-index", "--skip-worktree", "-z", "--stdin"], paths);
  }

  /** Tells whether the index had anything to hear. */
  private async stage(changes: Changes, busy: boolean): Promise<boolean> {
    const sources: Record<Source, string[]> = { base: [], disk: [], nowhere: [] };
    for (const file of changes.paths) {
      const source = await this.sourceOf(file, changes);
      if (source !== "nowhere" || this.mayBeStaged(file)) {
        sources[source].push(file);
      }
    }
    const { base, disk, nowhere } = sources;
    if (base.length + disk.length + nowhere.length === 0) {
      return false;
    }
    await this.readIndex();
    // An entry put back to the base has no recorded size or time, so git must read the file whatever they are.
    const resets = [
      ...nowhere.map((file) => this.removal(file)),
      ...[...base, ...disk].map((file) => this.baseEntry(file)),
    ];
    await feedGit(this.tree, ["update-index", "-z", "--index-info"], resets);
    await this.closeSubmodules(base.filter((file) => this.layouts.base.get(file)?.kind === "submodule"));
    for (const file of disk) {
      this.added.add(file);
    }
    const reading = busy ? await this.confinedTree() : this.tree;
    await feedGit(reading, ["update-index", "--add", "--remove", "--replace", "-z", "--stdin"], disk);
    return true;
  }

  /** An agent at work could swap a file for a link just as git opens it, so git is shown nothing worth linking to. */
  private async confinedTree(): Promise<WorkTree> {
    const sandbox = await findSandbox();
    if (!sandbox.available) {
      return this.tree;
    }
    const { root, store } = this.tree;
    const view = { workspace: root, home: this.slot.folder, writablePaths: [store] };
    const launcher = await launcherFor(sandbox.bwrap, { ...view, readablePaths: [], allowedHosts: [] });
    return { ...this.tree, launcher };
  }

  private async commit(runId: string): Promise<void> {
    const { store } = this.tree;
    const tree = await git(["write-tree"], gitOptions(this.tree));
    this.lastTree ??= await treeOf(store, this.last);
    if (tree !== this.lastTree) {
      this.last = await commitTree(store, { tree, parents: [this.last], message: `Checkpoint of ${runId}` });
      this.lastTree = tree;
    }
  }

  private async sourceOf(file: string, { stamps, ignored }: Changes): Promise<Source> {
    const stamp = stamps.get(file);
    const type = typeOf(stamp);
    const kind = this.layouts.base.get(file)?.kind;
    if (kind === "submodule" && type === "folder") {
      return "base";
    }
    if (await this.isAsSetupLeftIt(file, stamp)) {
      return kind === "folder" ? "nowhere" : "base";
    }
    const isSetupOutput = this.start.snapshot?.files.get(file)?.kind === "copied" && !this.layouts.files.has(file);
    const isLeftOut = ignored.has(file) || (isSetupOutput && kind !== "tracked");
    return (type === "file" || type === "link") && !isLeftOut ? "disk" : "nowhere";
  }

  /** Whether set-up rewrote or deleted this path of the base commit, and no edit has followed. */
  private async isAsSetupLeftIt(file: string, stamp: Stamp | undefined): Promise<boolean> {
    const { snapshot } = this.start;
    if (!snapshot?.replaced.has(file)) {
      return false;
    }
    const entry = snapshot.files.get(file);
    if (entry?.kind !== "copied") {
      return typeOf(entry) === typeOf(stamp);
    }
    const saved = onDisk(entry.source, file);
    if (entry.mode !== stamp?.mode || stampOf(saved)?.size !== stamp.size) {
      return false;
    }
    const read = (location: string | Buffer): Promise<Buffer> =>
      typeOf(stamp) === "link" ? readlink(location, "buffer") : readFile(location);
    return (await read(saved)).equals(await read(onDisk(this.tree.root, file)));
  }

  private isSubmodule(file: string): boolean {
    return this.layouts.files.get(file)?.kind === "submodule";
  }

  private mayBeStaged(file: string): boolean {
    const kinds = [this.layouts.base.get(file)?.kind, this.layouts.files.get(file)?.kind];
    return this.added.has(file) || kinds.some((kind) => kind === "tracked" || kind === "submodule");
  }

  private baseEntry(file: string): string {
    const entry = this.layouts.base.get(file);
    return entry && entry.kind !== "folder" ? `${entry.mode.toString(8)} ${entry.source}\t${file}` : this.removal(file);
  }

  private removal(file: string): string {
    return `0 ${"0".repeat(this.last.length)}\t${file}`;
  }
}
