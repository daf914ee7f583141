import { z } from "zod";
import { describeIssues } from "@/lib/base/issues";
import { singleton } from "@/lib/base/singleton";

export type SignInProvider = {
  id: "oidc" | "github";
  name: string;
  /** The provider's address. A subject means something only together with it. */
  issuer: string;
  clientId: string;
  clientSecret: string;
};

export const GITHUB = "https://github.com";

const LOOPBACK = new Set(["localhost", "127.0.0.1", "[::1]"]);

/** An ID token is trusted for the connection that it came over. */
const providerUrl = z
  .url({ protocol: /^https?$/, error: "Give an https URL", abort: true })
  .refine(
    (url) => new URL(url).protocol === "https:" || LOOPBACK.has(new URL(url).hostname),
    "Use https, unless the provider is on this machine",
  );

const needed = z.string("Set this too, or unset the other variables of its provider");

const oidc = z
  .object({
    REINS_OIDC_ISSUER: needed.pipe(providerUrl),
    REINS_OIDC_CLIENT_ID: needed,
    REINS_OIDC_CLIENT_SECRET: needed,
    REINS_OIDC_NAME: z.string().default("single sign-on"),
  })
  .transform(
    (given): SignInProvider => ({
      id: "oidc",
      name: given.REINS_OIDC_NAME,
      issuer: given.REINS_OIDC_ISSUER,
      clientId: given.REINS_OIDC_CLIENT_ID,
      clientSecret: given.REINS_OIDC_CLIENT_SECRET,
    }),
  );

const github = z
  .object({
    REINS_GITHUB_CLIENT_ID: needed,
    REINS_GITHUB_CLIENT_SECRET: needed,
    REINS_GITHUB_URL: providerUrl.default(GITHUB),
  })
  .transform(
    (given): SignInProvider => ({
      id: "github",
      name: "GitHub",
      issuer: new URL(given.REINS_GITHUB_URL).origin,
      clientId: given.REINS_GITHUB_CLIENT_ID,
      clientSecret: given.REINS_GITHUB_CLIENT_SECRET,
    }),
  );

export function readSignInProviders(variables: Record<string, string | undefined>): SignInProvider[] {
  const given = Object.fromEntries(Object.entries(variables).filter(([, value]) => value));
  const wanted = [oidc, github].filter((schema) => Object.keys(schema.in.shape).some((name) => name in given));
  return wanted.map((schema) => {
    const parsed = schema.safeParse(given);
    if (!parsed.success) {
      throw new Error(describeIssues(parsed.error.issues));
    }
    return parsed.data;
  });
}

export function signInProviders(): SignInProvider[] {
  return singleton("sign-in-providers", () => readSignInProviders(process.env));
}
