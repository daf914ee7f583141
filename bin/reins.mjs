#!/usr/bin/env node
import { enableCompileCache } from "node:module";
import path from "node:path";

// The cache is code, so it lies with the code, and not in a temporary folder that other accounts can write to.
enableCompileCache(path.join(import.meta.dirname, "../dist/cache"));
await import("../dist/cli.mjs");
