import type { Operation } from "./operation-table";
import { buildProgram, runProgram } from "./program";

/** scripts/build-cli.ts puts the table here. */
declare const OPERATIONS: Operation[];

await runProgram(buildProgram(OPERATIONS), process.argv.slice(2));
