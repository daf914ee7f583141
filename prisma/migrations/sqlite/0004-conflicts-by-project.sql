-- RedefineTables
PRAGMA defer_foreign_keys=ON;
PRAGMA foreign_keys=OFF;
CREATE TABLE "new_Conflict" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "status" TEXT NOT NULL,
    "proposalId" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "tip" TEXT NOT NULL,
    "markedCommit" TEXT NOT NULL,
    "entries" TEXT NOT NULL,
    "excerpt" TEXT NOT NULL,
    "restartable" BOOLEAN NOT NULL,
    "unitId" TEXT,
    "takenBy" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT "Conflict_proposalId_fkey" FOREIGN KEY ("proposalId") REFERENCES "Proposal" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);
INSERT INTO "new_Conflict" ("createdAt", "entries", "excerpt", "id", "markedCommit", "proposalId", "restartable", "status", "takenBy", "tip", "unitId", "projectId") SELECT "createdAt", "entries", "excerpt", "id", "markedCommit", "proposalId", "restartable", "status", "takenBy", "tip", "unitId", (SELECT "projectId" FROM "Proposal" WHERE "Proposal"."id" = "Conflict"."proposalId") FROM "Conflict";
DROP TABLE "Conflict";
ALTER TABLE "new_Conflict" RENAME TO "Conflict";
CREATE UNIQUE INDEX "Conflict_proposalId_key" ON "Conflict"("proposalId");
CREATE INDEX "Conflict_status_id_idx" ON "Conflict"("status", "id");
CREATE INDEX "Conflict_projectId_id_idx" ON "Conflict"("projectId", "id");
CREATE INDEX "Conflict_projectId_status_id_idx" ON "Conflict"("projectId", "status", "id");
CREATE INDEX "Conflict_unitId_idx" ON "Conflict"("unitId");
PRAGMA foreign_keys=ON;
PRAGMA defer_foreign_keys=OFF;
