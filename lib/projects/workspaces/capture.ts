import path from "node:path";
import type { Area } from "./area";
import { isFolder, type Layout } from "./layout";
import { mentions } from "./mentions";
import { parentOf, type Stamps, sameStamp, scan, typeOf } from "./scan";
import type { Slot } from "./slot";
import { overlay, type Snapshot } from "./snapshot";
import { ANYWHERE, copiesOf, saveSnapshot } from "./snapshot-files";
import { ignoredAmong } from "./work-tree";

/** Every agent gets a new git directory. Only the repositories of submodules are carried over into it. */
const AGENT_GIT = /^\.git($|\/(?!modules(\/|$)))/;

/** Saves what set-up has just done to a slot that held nothing but `base`. */
export async function capture(slot: Slot, base: Layout, key: string): Promise<Snapshot> {
  const filesNow = await scan(slot.files.root);
  const homeNow = await scan(slot.home.root);
  const files = copiesOf(written(slot.files, filesNow), slot.files.root);
  const home = copiesOf(written(slot.home, homeNow), slot.home.root);
  const replaced = new Map([...base].filter(([file]) => !sameStamp(slot.files.stamps.get(file), filesNow.get(file))));
  const ignored = await ignoredFolders(slot, files, base);
  // Output that names the workspace's own path, as a virtualenv does, works in no other.
  const isBound = (await mentions(files, slot.folder)) || (await mentions(home, slot.folder));
  const draft = { key, place: isBound ? slot.name : ANYWHERE, files, home, replaced, ignored };
  const snapshot = await saveSnapshot(slot.projectId, draft, path.join(slot.folder, "snapshot"));
  // The slot holds the snapshot already, so nothing need be copied back.
  Object.assign(slot.files, { layout: overlay(snapshot, base, base), stamps: filesNow });
  Object.assign(slot.home, { layout: snapshot.home, stamps: homeNow });
  return snapshot;
}

/** What is new or changed in an area, with the folders above it. */
function written(area: Area, now: Stamps): Stamps {
  const files = new Set<string>();
  for (const [file, stamp] of now) {
    if (typeOf(stamp) !== "other" && !sameStamp(stamp, area.stamps.get(file)) && !AGENT_GIT.test(file)) {
      for (let part = file; part !== "" && !files.has(part); part = parentOf(part)) {
        files.add(part);
      }
    }
  }
  return new Map([...now].filter(([file]) => files.has(file)));
}

/** The outermost ones. */
async function ignoredFolders(slot: Slot, files: Layout, base: Layout): Promise<string[]> {
  const made = [...files.keys()].filter((file) => isFolder(files.get(file)) && !isFolder(base.get(file)));
  const ignored = await ignoredAmong(slot.workTree("checkout"), made);
  return [...ignored].filter((folder) => !ignored.has(parentOf(folder)));
}
