import { constants, copyFileSync, existsSync, utimesSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import path from "node:path";
import { git } from "@/lib/platform/git/run-git";
import type { Confinement } from "@/lib/platform/process/command";
import type { ProjectSettings } from "../settings";
import { folderOf, storeOf } from "../store";
import { agentGitLayout } from "./agent-git";
import { type Area, arrange, emptyArea, restamp } from "./area";
import { type Layout, layoutOf } from "./layout";
import { nextTick } from "./scan";
import { addedBy, overlay, type Snapshot } from "./snapshot";
import { discard } from "./trash";
import { feedGit, gitOptions, type WorkTree } from "./work-tree";

export type Contents = { base: string; files: string; snapshot: Snapshot | undefined };

export function slotsFolderOf(projectId: string): string {
  return path.join(folderOf(projectId), "workspaces");
}

/** The place on disk of one pooled workspace. Its callers take turns. */
export class Slot {
  readonly folder: string;
  readonly store: string;
  readonly files: Area;
  readonly home: Area;
  /** Whether anyone but `prepare` may have written here since `prepare` last ended. */
  touched = true;
  private contents: Contents | undefined;

  constructor(
    readonly projectId: string,
    readonly name: string,
  ) {
    this.folder = path.join(slotsFolderOf(projectId), name);
    this.store = storeOf(projectId);
    this.files = emptyArea(path.join(this.folder, "files"));
    this.home = emptyArea(path.join(this.folder, "home"));
  }

  workTree(index: "checkout" | "checkpoint"): WorkTree {
    return { store: this.store, root: this.files.root, index: path.join(this.folder, `${index}.index`) };
  }

  confinement(settings: ProjectSettings): Confinement {
    return {
      workspace: this.files.root,
      home: this.home.root,
      readablePaths: [path.join(this.store, "objects"), ...(settings.readable_paths ?? [])],
      allowedHosts: settings.allowed_hosts ?? [],
    };
  }

  /** Leaves exactly `wanted` here, whatever was here before. After a failure the slot must be wiped. */
  async prepare(wanted: Contents): Promise<void> {
    const { touched, contents: held } = this;
    if (!touched && held?.base === wanted.base && held.files === wanted.files && held.snapshot === wanted.snapshot) {
      return;
    }
    await mkdir(this.files.root, { recursive: true });
    const moves = held?.files !== wanted.files;
    const [layout] = await Promise.all([this.layoutFor(wanted), moves && this.readTree(wanted.files)]);
    if (moves && attributesIn(layout) !== attributesIn(this.files.layout)) {
      // New attributes can change how any file is written.
      this.files.layout = new Map();
    }
    await arrange(this.files, layout, { touched, checkOut: (files) => this.checkOut(files) });
    await arrange(this.home, wanted.snapshot?.home ?? new Map(), { touched });
    await this.writeAgentIndex(wanted);
    await nextTick(this.folder);
    this.contents = wanted;
    this.touched = false;
  }

  wipe(): void {
    discard(this.folder);
    this.contents = undefined;
    this.touched = true;
    for (const area of [this.files, this.home]) {
      Object.assign(area, emptyArea(area.root));
    }
  }

  private async layoutFor({ base, files, snapshot }: Contents): Promise<Layout> {
    const baseLayout = await layoutOf(this.store, base);
    const filesLayout = await layoutOf(this.store, files);
    const layout = snapshot ? overlay(snapshot, baseLayout, filesLayout) : new Map(filesLayout);
    for (const [file, entry] of agentGitLayout(this.store, base, snapshot ? addedBy(snapshot, baseLayout) : [])) {
      layout.set(file, entry);
    }
    return layout;
  }

  /** This also refuses a commit that holds a path such as `..` or `.git`, before anything is written. */
  private async readTree(commit: string, ...options: string[]): Promise<void> {
    await git(["read-tree", "--reset", ...options, commit], gitOptions(this.checkoutTree()));
  }

  private checkOut(files: string[]): Promise<void> {
    const args = ["-c", "checkout.workers=0", "checkout-index", "--force", "--index", "-z", "--stdin"];
    return feedGit(this.checkoutTree(), args, files);
  }

  /**
   * Git reads every file again that is as young as its index, in case it changed within the second.
   * The stamps already rule that out, so the index is dated ahead.
   */
  private checkoutTree(): WorkTree {
    const tree = this.workTree("checkout");
    if (existsSync(tree.index)) {
      const ahead = new Date(Date.now() + 2000);
      utimesSync(tree.index, ahead, ahead);
    }
    return tree;
  }

  /** It carries over the sizes and times that the checkout recorded, which make the agent's `git status` quick. */
  private async writeAgentIndex({ base, files }: Contents): Promise<void> {
    let { index } = this.workTree("checkout");
    if (files !== base) {
      index = path.join(this.folder, "base.index");
      await this.readTree(base, `--index-output=${index}`);
    }
    copyFileSync(index, path.join(this.files.root, ".git/index"), constants.COPYFILE_EXCL);
    restamp(this.files, ".git/index");
  }
}

function attributesIn(layout: Layout): string {
  const files = [...layout.keys()].filter((file) => file.endsWith(".gitattributes"));
  return files.map((file) => `${file} ${layout.get(file)?.source}`).join();
}
