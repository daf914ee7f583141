import { existsSync, readdirSync } from "node:fs";
import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import path from "node:path";
import { z } from "zod";
import { newId } from "@/lib/base/ids";
import { limits } from "@/lib/base/limits";
import { singleton } from "@/lib/base/singleton";
import { log } from "@/lib/platform/log";
import { inTurn } from "@/lib/platform/turns";
import { folderOf } from "../store";
import { arrange, emptyArea } from "./area";
import type { Entry, Layout } from "./layout";
import { type Stamps, scan, typeOf } from "./scan";
import { fits, type Snapshot } from "./snapshot";
import { discard } from "./trash";

/** A snapshot's folder is named `ID.KEY.PLACE`, where PLACE is the one slot in which it works, or this. */
export const ANYWHERE = "anywhere";

const record = z.object({
  replaced: z.array(
    z.tuple([
      z.string(),
      z.object({ kind: z.enum(["folder", "submodule", "tracked"]), mode: z.number(), source: z.string() }),
    ]),
  ),
  ignored: z.array(z.string()),
  /** The copies are not synced to disk, so this is how one that a power cut left short is told apart. */
  weight: z.number(),
});

const loaded = singleton("workspaces.snapshots", () => new Map<string, Snapshot>());

function shelfOf(projectId: string): string {
  return path.join(folderOf(projectId), "snapshots");
}

/** Newest first. */
function snapshotFolders(projectId: string): string[] {
  const shelf = shelfOf(projectId);
  const names = existsSync(shelf) ? readdirSync(shelf).sort().reverse() : [];
  return names.map((name) => path.join(shelf, name));
}

/** The layout that copies the stamped files out of `source`. */
export function copiesOf(stamps: Stamps, source: string): Layout {
  const layout = new Map<string, Entry>();
  for (const [file, { mode }] of stamps) {
    layout.set(file, { kind: typeOf({ mode }) === "folder" ? "folder" : "copied", mode, source });
  }
  return layout;
}

function weightOf(...parts: Stamps[]): number {
  const stamps = parts.flatMap((part) => [...part.values()]);
  return stamps.reduce((sum, stamp) => sum + 1 + (typeOf(stamp) === "file" ? stamp.size : 0), 0);
}

export type Draft = Omit<Snapshot, "folder"> & { key: string; place: string };

/** Copies set-up's output out of its workspace. `workFolder` holds the copy until it is whole. */
export async function saveSnapshot(projectId: string, draft: Draft, workFolder: string): Promise<Snapshot> {
  const files = emptyArea(path.join(workFolder, "files"));
  const home = emptyArea(path.join(workFolder, "home"));
  await arrange(files, draft.files, { touched: false });
  await arrange(home, draft.home, { touched: false });
  const { replaced, ignored } = draft;
  const weight = weightOf(files.stamps, home.stamps);
  await writeFile(path.join(workFolder, "record.json"), JSON.stringify({ replaced: [...replaced], ignored, weight }));
  const folder = path.join(shelfOf(projectId), `${newId("setup")}.${draft.key}.${draft.place}`);
  await mkdir(shelfOf(projectId), { recursive: true });
  await rename(workFolder, folder);
  return remember(folder, files.stamps, home.stamps, { replaced, ignored });
}

function remember(folder: string, files: Stamps, home: Stamps, rest: Pick<Snapshot, "replaced" | "ignored">): Snapshot {
  const snapshot = {
    folder,
    files: copiesOf(files, path.join(folder, "files")),
    home: copiesOf(home, path.join(folder, "home")),
    ...rest,
  };
  loaded.set(folder, snapshot);
  return snapshot;
}

async function load(folder: string): Promise<Snapshot | undefined> {
  try {
    const { replaced, ignored, weight } = record.parse(JSON.parse(await readFile(`${folder}/record.json`, "utf8")));
    const files = await scan(path.join(folder, "files"));
    const home = await scan(path.join(folder, "home"));
    if (weightOf(files, home) !== weight) {
      throw new Error("Some of its files are missing or cut short.");
    }
    return remember(folder, files, home, { replaced: new Map(replaced), ignored });
  } catch (error) {
    log().warn({ err: error, folder }, "A saved set-up is damaged, so set-up will run again");
    discard(folder);
    return undefined;
  }
}

export async function findSnapshot(
  projectId: string,
  keys: string[],
  place: string,
  base: Layout,
): Promise<Snapshot | undefined> {
  const endings = keys.flatMap((key) => [`.${key}.${place}`, `.${key}.${ANYWHERE}`]);
  for (const folder of snapshotFolders(projectId)) {
    if (endings.some((ending) => folder.endsWith(ending))) {
      const snapshot = await inTurn(folder, async () => loaded.get(folder) ?? load(folder));
      if (snapshot && fits(snapshot, base)) {
        return snapshot;
      }
    }
  }
  return undefined;
}

/** Of the snapshots that no workspace uses, keeps the newest few on disk and none in memory. */
export function pruneSnapshots(projectId: string, inUse: Snapshot[]): void {
  const unused = snapshotFolders(projectId).filter((folder) => !inUse.some((used) => used.folder === folder));
  for (const folder of unused) {
    loaded.delete(folder);
  }
  for (const folder of unused.slice(limits.unusedSetups)) {
    discard(folder);
  }
}
