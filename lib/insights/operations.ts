import { operation } from "@/lib/access/operation";
import { pageOf } from "@/lib/base/pages";
import { asDownload, downloadOf } from "@/lib/platform/http/download";
import { exportAudit } from "./audit/export-audit";
import { readAudit } from "./audit/read-audit";
import { auditEntry, auditQuery, exportQuery } from "./audit/schema";
import { readInsights } from "./read-insights";
import { insightsQuery, insightsView } from "./schema";

export const auditOperations = {
  list: operation("audit.read", { method: "GET", path: "/audit", summary: "List who did what, newest first" })
    .input(auditQuery)
    .output(pageOf(auditEntry))
    .handler(({ input }) => readAudit(input)),

  export: operation("audit.read", {
    method: "GET",
    path: "/audit/export",
    summary: "Download the audit as CSV or JSON Lines",
  })
    .route({ outputStructure: "detailed" })
    .input(exportQuery)
    .output(downloadOf("text/csv"))
    .handler(({ input }) => {
      const { type, body } = exportAudit(input);
      return asDownload(`reins-audit.${input.format}`, type, body);
    }),
};

export const insightOperations = {
  get: operation("read", {
    method: "GET",
    path: "/insights",
    summary: "Read acceptance, cost, waits and failures over a period, by agent, revision or model",
  })
    .input(insightsQuery)
    .output(insightsView)
    .handler(({ input }) => readInsights(input)),
};
