// `npm start`. The server runs in this very process, so a signal that npm passes on reaches it.
await import("./prepare.mjs");
await import(import.meta.resolve("../bin/reins.mjs"));
