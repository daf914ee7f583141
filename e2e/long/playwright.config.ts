import { defineConfig } from "@playwright/test";
import usual from "../../playwright.config";

export default defineConfig(usual, {
  testDir: ".",
  testMatch: "*.long.ts",
  outputDir: "../../test-results",
  timeout: 30 * 60_000,
});
