import { unescape as percentDecode } from "node:querystring";
import { rememberSecret } from "@/lib/platform/masking";

/** A user name that stands alone is a token when it is this long, and otherwise an account that needs no hiding. */
const SHORTEST_TOKEN = 20;

const HELPER = `!f() { printf 'username=%s\\npassword=%s\\n' "$REINS_GIT_USER" "$REINS_GIT_PASSWORD"; }; f`;

function partsOf(credentials: string): { user: string; password: string } {
  const [user = "", password = ""] = credentials.split(":").map((part) => percentDecode(part));
  return { user, password };
}

export function rememberCredentials(credentials: string | null): void {
  const { user, password } = partsOf(credentials ?? "");
  for (const secret of user.length >= SHORTEST_TOKEN ? [user, password] : [password]) {
    rememberSecret(secret);
    rememberSecret(encodeURIComponent(secret));
  }
}

/**
 * Hands git the credentials through a helper that reads the environment. The helper answers for the
 * repository's own origin alone, so a redirect cannot carry them elsewhere.
 */
export function credentialEnvironment(repository: string, credentials: string): Record<string, string> {
  const { user, password } = partsOf(credentials);
  const scope = `credential.${new URL(repository).origin}`;
  const isSecret = password !== "" || user.length >= SHORTEST_TOKEN;
  // An empty helper turns off the account's own helpers, which would save the secret to disk.
  const first = isSecret ? { key: "credential.helper", value: "" } : { key: `${scope}.username`, value: user };
  return {
    REINS_GIT_USER: user,
    REINS_GIT_PASSWORD: password,
    GIT_CONFIG_COUNT: "2",
    GIT_CONFIG_KEY_0: first.key,
    GIT_CONFIG_VALUE_0: first.value,
    GIT_CONFIG_KEY_1: `${scope}.helper`,
    GIT_CONFIG_VALUE_1: HELPER,
  };
}
