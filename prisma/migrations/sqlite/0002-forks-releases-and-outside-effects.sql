-- AlterTable
ALTER TABLE "Agent" ADD COLUMN "canaryId" TEXT;
ALTER TABLE "Agent" ADD COLUMN "canaryPercent" INTEGER;
ALTER TABLE "Agent" ADD COLUMN "canaryRevision" TEXT;
ALTER TABLE "Agent" ADD COLUMN "stableRevision" TEXT;

-- AlterTable
ALTER TABLE "Run" ADD COLUMN "drawId" TEXT;
ALTER TABLE "Run" ADD COLUMN "releaseId" TEXT;
ALTER TABLE "Run" ADD COLUMN "replayId" TEXT;

-- AlterTable
ALTER TABLE "Unit" ADD COLUMN "constraint" TEXT;
ALTER TABLE "Unit" ADD COLUMN "drawId" TEXT;
ALTER TABLE "Unit" ADD COLUMN "forkReason" TEXT;
ALTER TABLE "Unit" ADD COLUMN "forkStepId" TEXT;
ALTER TABLE "Unit" ADD COLUMN "llm" TEXT;
ALTER TABLE "Unit" ADD COLUMN "pickedBy" TEXT;
ALTER TABLE "Unit" ADD COLUMN "rivalOf" TEXT;

-- CreateTable
CREATE TABLE "Draw" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "releaseId" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "arm" TEXT NOT NULL,
    "percent" INTEGER NOT NULL,
    "runId" TEXT NOT NULL,
    "outcome" TEXT,
    "arrival" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- RedefineTables
PRAGMA defer_foreign_keys=ON;
PRAGMA foreign_keys=OFF;
CREATE TABLE "new_AgentRevision" (
    "agentId" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "definition" TEXT NOT NULL,
    "yaml" TEXT NOT NULL,
    "authorId" TEXT NOT NULL,
    "variantOf" TEXT,
    "rolledBack" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,

    PRIMARY KEY ("agentId", "hash"),
    CONSTRAINT "AgentRevision_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "Agent" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);
INSERT INTO "new_AgentRevision" ("agentId", "authorId", "createdAt", "definition", "hash", "yaml") SELECT "agentId", "authorId", "createdAt", "definition", "hash", "yaml" FROM "AgentRevision";
DROP TABLE "AgentRevision";
ALTER TABLE "new_AgentRevision" RENAME TO "AgentRevision";
CREATE TABLE "new_Proposal" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "status" TEXT NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 0,
    "gate" TEXT NOT NULL,
    "branch" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "goalId" TEXT NOT NULL,
    "unitId" TEXT NOT NULL,
    "runIds" TEXT NOT NULL,
    "scripted" BOOLEAN NOT NULL,
    "title" TEXT NOT NULL,
    "summary" TEXT NOT NULL,
    "baseCommit" TEXT NOT NULL,
    "commit" TEXT NOT NULL,
    "excerpt" TEXT NOT NULL,
    "fileCount" INTEGER NOT NULL,
    "files" TEXT NOT NULL,
    "evidence" TEXT NOT NULL,
    "flags" TEXT NOT NULL,
    "needsPerson" TEXT,
    "reviewRunId" TEXT,
    "approvedBy" TEXT,
    "approvedAt" DATETIME,
    "byAgent" BOOLEAN NOT NULL DEFAULT false,
    "applyAt" DATETIME,
    "waitingOn" TEXT,
    "landedCommit" TEXT,
    "placement" TEXT,
    "candidateSeq" INTEGER,
    "pullRequest" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);
INSERT INTO "new_Proposal" ("applyAt", "approvedAt", "approvedBy", "baseCommit", "branch", "candidateSeq", "commit", "createdAt", "evidence", "excerpt", "fileCount", "files", "flags", "gate", "goalId", "id", "landedCommit", "needsPerson", "placement", "projectId", "pullRequest", "reviewRunId", "runIds", "scripted", "status", "summary", "title", "unitId", "version", "waitingOn") SELECT "applyAt", "approvedAt", "approvedBy", "baseCommit", "branch", "candidateSeq", "commit", "createdAt", "evidence", "excerpt", "fileCount", "files", "flags", "gate", "goalId", "id", "landedCommit", "needsPerson", "placement", "projectId", "pullRequest", "reviewRunId", "runIds", "scripted", "status", "summary", "title", "unitId", "version", "waitingOn" FROM "Proposal";
DROP TABLE "Proposal";
ALTER TABLE "new_Proposal" RENAME TO "Proposal";
CREATE INDEX "Proposal_goalId_id_idx" ON "Proposal"("goalId", "id");
CREATE INDEX "Proposal_unitId_id_idx" ON "Proposal"("unitId", "id");
CREATE INDEX "Proposal_status_id_idx" ON "Proposal"("status", "id");
CREATE INDEX "Proposal_landedCommit_idx" ON "Proposal"("landedCommit");
CREATE INDEX "Proposal_projectId_candidateSeq_idx" ON "Proposal"("projectId", "candidateSeq");
PRAGMA foreign_keys=ON;
PRAGMA defer_foreign_keys=OFF;

-- CreateIndex
CREATE UNIQUE INDEX "Draw_runId_key" ON "Draw"("runId");

-- CreateIndex
CREATE INDEX "Draw_releaseId_id_idx" ON "Draw"("releaseId", "id");

-- CreateIndex
CREATE INDEX "Run_releaseId_id_idx" ON "Run"("releaseId", "id");

-- CreateIndex
CREATE INDEX "Unit_rivalOf_idx" ON "Unit"("rivalOf");

-- Fill the new columns
UPDATE "Unit" SET "forkReason" = 'reconcile' WHERE "forkedFrom" IS NOT NULL;
UPDATE "Proposal" SET "byAgent" = true WHERE "approvedBy" LIKE '% (reviewer agent)';
