// `generate` leaves a checkout ready for its tools, and `build` leaves it ready to serve.
const OLDEST_NODE = "26";

// Checked before anything is imported, since an older Node fails there with no word of why.
if (process.versions.node.localeCompare(OLDEST_NODE, "en", { numeric: true }) < 0) {
  console.error(`Reins needs Node ${OLDEST_NODE} or later, and this is ${process.versions.node}. Install a newer one.`);
  process.exit(1);
}

const { build, generate } = await import("./steps.mjs");

// npm runs `prepare` to pack, and to install from a git URL. It also does at the end of `npm ci`, which needs no build.
if (process.env.npm_lifecycle_event !== "prepare" || process.env.npm_command !== "ci") {
  await (process.argv[2] === "generate" ? generate() : build());
}
