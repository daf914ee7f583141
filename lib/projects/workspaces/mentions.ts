import { closeSync, openSync, readlinkSync, readSync } from "node:fs";
import type { Layout } from "./layout";
import { inSlices, onDisk, typeOf } from "./scan";

const WINDOW_BYTES = 64 * 1024;

/** Whether any file or link that `copies` would copy holds `text`. Logs do not count, since nothing depends on them. */
export async function mentions(copies: Layout, text: string): Promise<boolean> {
  const needle = Buffer.from(text);
  let found = false;
  await inSlices(contentsOf(copies, needle.length), (window) => {
    found ||= window.includes(needle);
  });
  return found;
}

function* contentsOf(copies: Layout, overlap: number): Generator<Buffer> {
  const window = Buffer.alloc(WINDOW_BYTES + overlap);
  for (const [file, entry] of copies) {
    if (typeOf(entry) === "link") {
      yield readlinkSync(onDisk(entry.source, file), "buffer");
    } else if (typeOf(entry) === "file" && !file.endsWith(".log")) {
      yield* windowsOf(onDisk(entry.source, file), window);
    }
  }
}

function* windowsOf(file: string | Buffer, window: Buffer): Generator<Buffer> {
  const descriptor = openSync(file, "r");
  try {
    let length = window.length;
    for (let position = 0; length === window.length; position += WINDOW_BYTES) {
      length = readSync(descriptor, window, { position });
      yield window.subarray(0, length);
    }
  } finally {
    closeSync(descriptor);
  }
}
