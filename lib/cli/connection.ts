import { ReinsError } from "@/lib/base/errors";

const DEFAULT_URL = "http://127.0.0.1:3000";

export const CONNECTION_HELP = `Environment:
  REINS_URL    the server (default: ${DEFAULT_URL})
  REINS_TOKEN  an API token, from Settings`;

/** The server's address, with no trailing slash. */
export function serverUrl(): string {
  const given = process.env.REINS_URL?.trim() || DEFAULT_URL;
  if (!/^https?:\/\//i.test(given) || !URL.canParse(given)) {
    throw new ReinsError("invalid_input", `REINS_URL: Give an http or https URL, such as ${DEFAULT_URL}.`);
  }
  return new URL(given).origin;
}

export function apiToken(): string {
  const token = process.env.REINS_TOKEN?.trim();
  if (!token) {
    throw new ReinsError("unauthenticated", `Set REINS_TOKEN to an API token. Create one at ${serverUrl()}/settings.`);
  }
  if (!/^[!-~]+$/.test(token)) {
    throw new ReinsError("unauthenticated", "REINS_TOKEN: Give the token alone, with no spaces or line breaks.");
  }
  return token;
}
