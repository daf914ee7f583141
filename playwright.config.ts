import { availableParallelism } from "node:os";
import { defineConfig } from "@playwright/test";
import { findChromium } from "./scripts/system-packages.mjs";

/** Chromium draws these as pages for each new context, which costs over a second. */
const ADDRESS_BAR = ["WebUIOmniboxPopup", "WebUIOmniboxAimPopup"];

/** Chromium heeds only its last `--disable-features`, so what Playwright turns off has to be named again. */
const OFF_IN_PLAYWRIGHT = [
  "AimEnabled",
  "AvoidCorsURLLoaderRestartOnRedirect",
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "HttpsFirstBalancedModeAutoEnable",
  "HttpsUpgrades",
  "LensOverlay",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PaintHolding",
  "PreconnectToSearch",
  "ThirdPartyStoragePartitioning",
];

export default defineConfig({
  testDir: "e2e",
  testMatch: "*.spec.ts",
  // CI has 30 minutes, so these are left to `npm run test:long`.
  grepInvert: /@long/,
  workers: Math.min(availableParallelism(), 4),
  forbidOnly: Boolean(process.env.CI),
  // CI's two cores can starve a browser. The report names a test that needed its second try as flaky.
  retries: process.env.CI ? 1 : 0,
  reporter: "list",
  timeout: 120_000,
  expect: { timeout: 20_000 },
  use: {
    actionTimeout: 20_000,
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: findChromium(),
      // With these, the browser reaches for nothing but the pages under test.
      args: [
        "--disable-background-networking",
        "--disable-component-update",
        `--disable-features=${[...ADDRESS_BAR, ...OFF_IN_PLAYWRIGHT]}`,
        "--disable-gpu",
        "--disable-quic",
        "--disable-sync",
      ],
    },
  },
});
