import path from "node:path";
import { Command } from "commander";
import { messageOf } from "@/lib/base/errors";
import manifest from "@/package.json";
import { serve } from "./serve";
import { fail } from "./stop";
import { verifyCommand } from "./verify";

/** This file is bundled as dist/cli.mjs, beside the built server. */
const SERVER_FOLDER = path.join(import.meta.dirname, "server");

const VARIABLES = `
Environment:
  PORT, REINS_HOST       where to listen (default: 3000, 127.0.0.1)
  REINS_PUBLIC_URL       the address behind a proxy or tunnel
  REINS_DATA_DIR         where the database, keys and workspaces are kept
  REINS_BOOTSTRAP_TOKEN  on an empty database, becomes an admin's API token
  REINS_LOG_LEVEL        debug, info, warn, error or silent (default: info)`;

const program = new Command("reins").description(manifest.description).version(manifest.version).showHelpAfterError();

program
  .command("start")
  .description("serve the web app and the API")
  .addHelpText("after", VARIABLES)
  .action(() => serve(SERVER_FOLDER).catch((error: unknown) => fail(`Reins cannot start. ${messageOf(error)}`)));

program.addCommand(verifyCommand());

await program.parseAsync();
