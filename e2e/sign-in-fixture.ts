import { execFileSync, spawn } from "node:child_process";
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect } from "@playwright/test";
import Provider from "oidc-provider";
import { freePort } from "@/lib/testing/server";
import { findProgram } from "@/scripts/run.mjs";

export const NGINX = findProgram("nginx", "/usr/sbin/nginx");

export const CLIENT = { id: "reins", secret: "a client secret for tests" };

/** Debian's nginx with TLS and a bare proxy_pass, which sends no forwarding header and not even the Host. */
export async function startNginx(port, upstream) {
  const root = mkdtempSync(path.join(tmpdir(), "reins-nginx-"));
  chmodSync(root, 0o755);
  const key = ["-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1", "-nodes", "-keyout", "key.pem"];
  execFileSync("openssl", ["req", "-x509", ...key, "-subj", "/CN=localhost", "-out", "cert.pem"], {
    cwd: root,
    stdio: "ignore",
  });
  const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${name};`);
  writeFileSync(
    path.join(root, "nginx.conf"),
    `daemon off; master_process off; pid pid; events {}
    http {
      access_log off; ${folders.join(" ")}
      server {
        listen 127.0.0.1:${port} ssl; ssl_certificate cert.pem; ssl_certificate_key key.pem;
        location / { proxy_pass ${upstream}; }
      }
    }`,
  );
  const nginx = spawn(NGINX, ["-p", root, "-c", "nginx.conf", "-e", "stderr"], { stdio: "inherit" });
  const closed = once(nginx, "close");
  await expect(async () => {
    const socket = connect(port, "127.0.0.1");
    await once(socket, "connect");
    socket.destroy();
  }).toPass({ timeout: 20_000 });
  return {
    async stop() {
      nginx.kill();
      await closed;
      rmSync(root, { recursive: true });
    },
  };
}

async function listen(port, handle) {
  const server = createServer(handle).listen(port, "127.0.0.1");
  await once(server, "listening");
  return () => server.close().closeAllConnections();
}

/** An OpenID provider, at which `person` is whoever signs in next. */
export async function startOidcProvider(site) {
  const port = await freePort();
  const at = { url: `http://127.0.0.1:${port}`, person: null };
  const provider = new Provider(at.url, {
    clients: [
      { client_id: CLIENT.id, client_secret: CLIENT.secret, redirect_uris: [`${site}/api/auth/callback/oidc`] },
    ],
    claims: { email: ["email", "email_verified"], profile: ["name"] },
    findAccount: (_context, accountId) => ({ accountId, claims: () => at.person }),
    features: { devInteractions: { enabled: false } },
    renderError: (context, out) => Object.assign(context, { body: out }),
    jwks: { keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })] },
    cookies: { keys: ["a cookie key for tests"] },
    ttl: { AccessToken: 600, Grant: 600, IdToken: 600, Interaction: 600, Session: 600 },
  });
  const serve = provider.callback();
  const stop = await listen(port, async (request, response) => {
    if (!request.url.startsWith("/interaction/")) {
      return serve(request, response);
    }
    const accountId = at.person.sub;
    const grant = new provider.Grant({ accountId, clientId: CLIENT.id });
    grant.addOIDCScope("openid profile email");
    const result = { login: { accountId }, consent: { grantId: await grant.save() } };
    return provider.interactionFinished(request, response, result);
  });
  return Object.assign(at, { stop });
}

/** The four routes of GitHub Enterprise Server that a sign-in uses. */
export async function startScriptedGitHub() {
  const port = await freePort();
  const at = { url: `http://127.0.0.1:${port}`, user: null, emails: [] };
  const stop = await listen(port, (request, response) => {
    const { pathname, searchParams } = new URL(request.url, at.url);
    if (pathname === "/login/oauth/authorize") {
      const answer = new URLSearchParams({ code: "code", state: searchParams.get("state") });
      return response.writeHead(302, { location: `${searchParams.get("redirect_uri")}?${answer}` }).end();
    }
    const withToken = request.headers.authorization === "Bearer granted";
    const body = {
      "/login/oauth/access_token": { access_token: "granted", token_type: "bearer", scope: "read:user,user:email" },
      "/api/v3/user": withToken && at.user,
      "/api/v3/user/emails": withToken && at.emails,
    }[pathname];
    return response.writeHead(body ? 200 : 404, { "content-type": "application/json" }).end(JSON.stringify(body || {}));
  });
  return Object.assign(at, { stop });
}
