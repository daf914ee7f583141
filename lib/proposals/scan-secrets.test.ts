import { generateKeyPairSync } from "node:crypto";
import { expect, test } from "vitest";
import { scanSecrets } from "./scan-secrets";

const noise = (length) => "aB3dE5gH7".repeat(20).slice(0, length);

const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 1024 });
const pem = privateKey.export({ type: "pkcs8", format: "pem" });

function scan(path, text) {
  const added = new Map(Object.entries({ one: "\nNothing here.", two: `\n${text}` }));
  return scanSecrets(added, [
    { path: "plain.txt", blob: "one" },
    { path, blob: "two" },
  ]);
}

test.each([
  ["GITHUB_TOKEN", "a.ts", `ghp_${noise(36)}`],
  ["AWSSecretAccessKey", ".env", `AWS_SECRET_ACCESS_KEY=${noise(40)}`],
  ["PrivateKey", "id_rsa", pem],
  ["PostgreSQLConnection", "a.py", `postgres://app:${noise(12)}@db.internal:5432/app`],
  ["Npmrc_authToken", "web/.npmrc", `//npm.example.com/:_authToken=${noise(20)}`],
  ["PackageJSON_xOauthToken", "package.json", `"a": "https://${noise(20)}:x-oauth-basic@github.com/a/b.git"`],
  ["PrivateKeyJSON", "account.json", JSON.stringify({ private_key_id: "1", private_key: pem })],
])("%s is found in %s", async (kind, path, text) => {
  expect(await scan(path, text)).toEqual([{ kind: "secret", path, message: expect.stringContaining(kind) }]);
});

test("a variable that stands for a secret is none", async () => {
  // biome-ignore lint/suspicious/noTemplateCurlyInString: npm expands it.
  expect(await scan(".npmrc", "//npm.example.com/:_authToken=${NPM_TOKEN}")).toEqual([]);
});
