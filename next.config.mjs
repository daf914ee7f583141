process.env.NEXT_TELEMETRY_DISABLED = "1";

/** @type {import("next").NextConfig} */
const config = {
  output: "standalone",
  distDir: process.env.NEXT_DIST_DIR || ".next",
  outputFileTracingRoot: import.meta.dirname,
  serverExternalPackages: ["better-sqlite3", "graphile-worker", "pg", "pino"],
  // Otherwise Next turns 127.0.0.1 into localhost in a request's URL, and a redirect leaves the cookie behind.
  skipProxyUrlNormalize: true,
  poweredByHeader: false,
  agentRules: false,
  devIndicators: false,
  images: { unoptimized: true },
  turbopack: { resolveAlias: { "@pierre/highlights": "./components/diffs/lexers.ts" } },
  typescript: { ignoreBuildErrors: true },
  // Loading every page ahead of its first visit adds a second of CPU to each start.
  experimental: { agentUpgrade: false, mcpServer: false, preloadEntriesOnStart: false },
  headers: () => [
    {
      source: "/:path*",
      headers: [
        { key: "Cross-Origin-Opener-Policy", value: "same-origin" },
        { key: "Permissions-Policy", value: "camera=(), geolocation=(), microphone=()" },
        { key: "Referrer-Policy", value: "same-origin" },
        { key: "X-Content-Type-Options", value: "nosniff" },
        { key: "X-Frame-Options", value: "DENY" },
      ],
    },
    {
      // A download holds a repository's own bytes, which must never act as a page. Pages get their policy in proxy.ts.
      source: "/api/:path*",
      headers: [{ key: "Content-Security-Policy", value: "default-src 'none'; frame-ancestors 'none'" }],
    },
  ],
};

export default config;
