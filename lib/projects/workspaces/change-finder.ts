import { isFolder, type Layout } from "./layout";
import { parentOf, type Stamps, sameStamp, scan, typeOf } from "./scan";
import { ignoredAmong, type WorkTree } from "./work-tree";

export type Changes = {
  /** Every path whose place in a checkpoint may have changed. */
  paths: string[];
  /** Those of them that are new since the base commit, and ignored. */
  ignored: ReadonlySet<string>;
  stamps: Stamps;
};

/**
 * Finds what changed in a workspace by its stamps. Git is asked only which new paths are ignored, so it never walks
 * into a repository that an agent made, and an unchanged workspace costs no process at all.
 */
export class ChangeFinder {
  /** Ignored folders that the agent made. They stay closed until a .gitignore changes. */
  private readonly ignoredFolders = new Set<string>();
  private readonly pending = new Set<string>();
  private stamps: Stamps;

  constructor(
    private readonly tree: WorkTree,
    private readonly base: Layout,
    /** Folders that never enter a checkpoint, whatever .gitignore comes to say. */
    private readonly setupFolders: ReadonlySet<string>,
    start: Stamps,
  ) {
    this.stamps = this.inSight(start);
  }

  /** Reports the same paths again, with any newer ones, until `acknowledge` is called. */
  async find(): Promise<Changes> {
    await this.rescan();
    if ([...this.pending].some((file) => `/${file}`.endsWith("/.gitignore"))) {
      this.ignoredFolders.clear();
      await this.rescan();
      for (const file of [...this.stamps.keys()].filter((present) => this.isNew(present))) {
        this.pending.add(file);
      }
    }
    const paths = [...this.pending];
    const { stamps } = this;
    const untracked = paths.filter((file) => this.isNew(file));
    const ignored = await ignoredAmong(this.tree, untracked);
    const folders = [...ignored].filter((file) => typeOf(stamps.get(file)) === "folder");
    for (const folder of folders) {
      this.ignoredFolders.add(folder);
    }
    this.stamps = folders.length > 0 ? this.inSight(stamps) : stamps;
    return { paths, ignored, stamps };
  }

  acknowledge(): void {
    this.pending.clear();
  }

  private async rescan(): Promise<void> {
    const now = await scan(this.tree.root, (folder) => this.isClosed(folder));
    for (const files of [this.stamps.keys(), now.keys()]) {
      for (const file of files) {
        if (!sameStamp(this.stamps.get(file), now.get(file))) {
          this.pending.add(file);
        }
      }
    }
    this.stamps = now;
  }

  private isNew(file: string): boolean {
    const stamp = this.stamps.get(file);
    const entry = this.base.get(file);
    return stamp !== undefined && (entry === undefined || isFolder(entry) !== (typeOf(stamp) === "folder"));
  }

  private isClosed(folder: string): boolean {
    return (
      `/${folder}`.endsWith("/.git") ||
      this.base.get(folder)?.kind === "submodule" ||
      this.setupFolders.has(folder) ||
      this.ignoredFolders.has(folder)
    );
  }

  /** The part of `stamps` that a scan would reach. */
  private inSight(stamps: Stamps): Stamps {
    const reached: Stamps = new Map();
    for (const [file, stamp] of stamps) {
      const parent = parentOf(file);
      if (parent === "" || (reached.has(parent) && !this.isClosed(parent))) {
        reached.set(file, stamp);
      }
    }
    return reached;
  }
}
