import path from "node:path";
import { Command } from "commander";
import { messageOf } from "@/lib/base/errors";
import type { Chore } from "./chores";
import { launchFor, serve } from "./serve";
import { fail } from "./stop";
import { verifyCommand } from "./verify";

/** This file is bundled into dist/cli.mjs, beside the built server. */
const SERVER_FOLDER = path.join(import.meta.dirname, "server");

const SERVER_HELP = `
Environment:
  PORT, REINS_HOST       where to listen (default: 3000, 127.0.0.1)
  REINS_PUBLIC_URL       the address behind a proxy or tunnel
  REINS_DATA_DIR         where the database, keys and workspaces are kept
  REINS_DATABASE_URL     a PostgreSQL URL (default: SQLite, in the data folder)
  REINS_MAX_RUNS         how many runs it executes at once; 0 leaves them to workers (default: 64)
  REINS_BOOTSTRAP_TOKEN  on an empty database, becomes an admin's API token
  REINS_OIDC_*           sign-in through OpenID Connect: ISSUER, CLIENT_ID, CLIENT_SECRET, NAME
  REINS_GITHUB_*         sign-in through GitHub: CLIENT_ID, CLIENT_SECRET, URL
  REINS_LOG_LEVEL        debug, info, warn, error or silent (default: info)`;

function startCommand(): Command {
  return new Command("start")
    .description("Serve the web app and the API")
    .addHelpText("after", SERVER_HELP)
    .action(() => serve(SERVER_FOLDER).catch((error: unknown) => fail(`Reins cannot start. ${messageOf(error)}`)));
}

const WORKER_HELP = `
Environment:
  REINS_DATABASE_URL  the servers' PostgreSQL database
  REINS_KEYS_DIR      a copy of their keys folder (default: keys, in the data folder)
  REINS_DATA_DIR      a folder of its own, for workspaces
  REINS_URL           where to fetch and push files (default: the address that the server gives)
  REINS_MAX_RUNS      how many runs it executes at once (default: 64)`;

function workerCommand(): Command {
  return new Command("worker")
    .description("Execute runs for the servers that share a PostgreSQL database")
    .addHelpText("after", WORKER_HELP)
    .action(() =>
      launchFor(SERVER_FOLDER, { name: "work" }).catch((error: unknown) =>
        fail(`Reins cannot start. ${messageOf(error)}`),
      ),
    );
}

/** `read` turns the argument into what the chore takes, before the app changes the working folder. */
function choreCommand(name: Chore, description: string, read: (given: string) => string = String): Command {
  const command = new Command(name)
    .description(description)
    .addHelpText("after", "\nSet the same variables as the server has.");
  return command.action(() => launchFor(SERVER_FOLDER, { name, argument: read(command.args[0] ?? "") }).catch(fail));
}

/** The commands that talk to no server. */
export function localCommands(): Command[] {
  return [
    startCommand(),
    workerCommand(),
    verifyCommand(),
    choreCommand("backup", "Copy the database, the git stores and the keys, even while serving", path.resolve).argument(
      "<folder>",
      "A new or empty folder",
    ),
    choreCommand("restore", "Bring a backup back, into an empty data folder", path.resolve).argument(
      "<folder>",
      "What backup wrote",
    ),
    choreCommand("reset-password", "Print a link with which a person sets a new password").argument("<email>"),
    choreCommand("move", "Move a stopped instance from SQLite to the PostgreSQL at REINS_DATABASE_URL"),
  ];
}
