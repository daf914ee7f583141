import { defineConfig } from "@playwright/test";
import usual from "../../playwright.config";

export default defineConfig(usual, {
  grepInvert: [],
  outputDir: "../../test-results",
  projects: [
    { name: "pages", testDir: "..", grep: /@long/ },
    { name: "trials", testDir: ".", testMatch: "*.long.ts", timeout: 30 * 60_000 },
  ],
});
