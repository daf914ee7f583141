import { readdirSync, readFileSync } from "node:fs";
import { layerFaults } from "./layers";

const faults = ["lib", "app", "components"]
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => `${folder}/${name}`))
  .filter((file) => /\.tsx?$/.test(file))
  .flatMap((file) => layerFaults(file, readFileSync(file, "utf8")));

console.log(faults.length === 0 ? "Every import follows the order of lib/." : faults.join("\n"));
process.exitCode = faults.length === 0 ? 0 : 1;
