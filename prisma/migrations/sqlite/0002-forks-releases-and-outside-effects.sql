-- AlterTable
ALTER TABLE "User" ADD COLUMN "removedAt" DATETIME;

-- AlterTable
ALTER TABLE "Agent" ADD COLUMN "canaryId" TEXT;
ALTER TABLE "Agent" ADD COLUMN "canaryPercent" INTEGER;
ALTER TABLE "Agent" ADD COLUMN "canaryRevision" TEXT;
ALTER TABLE "Agent" ADD COLUMN "stableRevision" TEXT;

-- AlterTable
ALTER TABLE "Question" ADD COLUMN "about" TEXT;

-- AlterTable
ALTER TABLE "Goal" ADD COLUMN "startedById" TEXT;

-- AlterTable
ALTER TABLE "Unit" ADD COLUMN "assigneeId" TEXT;
ALTER TABLE "Unit" ADD COLUMN "constraint" TEXT;
ALTER TABLE "Unit" ADD COLUMN "drawId" TEXT;
ALTER TABLE "Unit" ADD COLUMN "forkReason" TEXT;
ALTER TABLE "Unit" ADD COLUMN "forkStepId" TEXT;
ALTER TABLE "Unit" ADD COLUMN "llm" TEXT;
ALTER TABLE "Unit" ADD COLUMN "pickedBy" TEXT;
ALTER TABLE "Unit" ADD COLUMN "rivalOf" TEXT;

-- CreateTable
CREATE TABLE "Worker" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "role" TEXT NOT NULL,
    "host" TEXT NOT NULL,
    "pid" INTEGER NOT NULL,
    "url" TEXT,
    "maxRuns" INTEGER NOT NULL,
    "activeRuns" INTEGER NOT NULL DEFAULT 0,
    "poolId" TEXT,
    "startedAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "seenAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "Session" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "userId" TEXT NOT NULL,
    "expiresAt" DATETIME NOT NULL,
    CONSTRAINT "Session_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Identity" (
    "issuer" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "userId" TEXT NOT NULL,

    PRIMARY KEY ("issuer", "subject"),
    CONSTRAINT "Identity_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "AccessLink" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "email" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "roles" TEXT,
    "authorId" TEXT,
    "expiresAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "SignInTally" (
    "key" TEXT NOT NULL PRIMARY KEY,
    "attempts" INTEGER NOT NULL,
    "until" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "HarnessGrant" (
    "agentId" TEXT NOT NULL PRIMARY KEY,
    "credentials" TEXT NOT NULL,
    "allowedHosts" TEXT NOT NULL,
    "readablePaths" TEXT NOT NULL,
    "inSimulations" BOOLEAN NOT NULL,
    CONSTRAINT "HarnessGrant_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "Agent" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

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
    "counted" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "McpServer" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "endpoint" TEXT NOT NULL,
    "secrets" TEXT NOT NULL,
    "timeoutMs" INTEGER NOT NULL,
    "error" TEXT,
    "refreshedAt" DATETIME NOT NULL,
    "sample" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "McpTool" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "serverId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "description" TEXT NOT NULL,
    "inputSchema" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "policy" TEXT NOT NULL DEFAULT 'ask',
    "readOnly" BOOLEAN NOT NULL DEFAULT false,
    "readOnlyHint" BOOLEAN NOT NULL,
    "changed" BOOLEAN NOT NULL DEFAULT false,
    CONSTRAINT "McpTool_serverId_fkey" FOREIGN KEY ("serverId") REFERENCES "McpServer" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "ToolWrite" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "status" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "callId" TEXT NOT NULL,
    "lineId" TEXT NOT NULL,
    "tool" TEXT NOT NULL,
    "input" TEXT NOT NULL,
    "result" TEXT,
    "failed" BOOLEAN NOT NULL DEFAULT false,
    "settledBy" TEXT,
    "notes" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT "ToolWrite_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Resource" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "kind" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "fields" TEXT NOT NULL,
    "username" TEXT,
    "token" TEXT,
    "allowPrivateHost" BOOLEAN NOT NULL,
    "sampleText" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "Change" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "status" TEXT NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 0,
    "title" TEXT NOT NULL,
    "reason" TEXT,
    "preparedBy" TEXT NOT NULL,
    "runId" TEXT,
    "runKey" TEXT,
    "goalId" TEXT,
    "scripted" BOOLEAN NOT NULL DEFAULT false,
    "dismissedBy" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "ChangeStep" (
    "changeId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "status" TEXT NOT NULL,
    "action" TEXT,
    "resourceId" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "edits" TEXT NOT NULL,

    PRIMARY KEY ("changeId", "position"),
    CONSTRAINT "ChangeStep_changeId_fkey" FOREIGN KEY ("changeId") REFERENCES "Change" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Preview" (
    "hash" TEXT NOT NULL PRIMARY KEY,
    "changeId" TEXT NOT NULL,
    "changeVersion" INTEGER NOT NULL,
    "action" TEXT NOT NULL,
    "plan" TEXT NOT NULL,
    "expiresAt" DATETIME NOT NULL,
    "confirmedBy" TEXT,
    "started" BOOLEAN NOT NULL DEFAULT false,
    CONSTRAINT "Preview_changeId_fkey" FOREIGN KEY ("changeId") REFERENCES "Change" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Receipt" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "changeId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "action" TEXT NOT NULL,
    "outcome" TEXT NOT NULL,
    "detail" TEXT NOT NULL,
    "httpStatus" INTEGER,
    "etagBefore" TEXT,
    "etagAfter" TEXT,
    "confirmedBy" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT "Receipt_changeId_fkey" FOREIGN KEY ("changeId") REFERENCES "Change" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Release" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "agentId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "revision" TEXT NOT NULL,
    "stage" TEXT NOT NULL,
    "autoPromote" BOOLEAN NOT NULL DEFAULT false,
    "trial" TEXT,
    "judgement" TEXT,
    "promotedAt" DATETIME,
    "alertedAt" DATETIME,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT "Release_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "Agent" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "AcceptedRun" (
    "runId" TEXT NOT NULL PRIMARY KEY,
    "releaseId" TEXT NOT NULL,
    "author" TEXT NOT NULL,
    CONSTRAINT "AcceptedRun_releaseId_fkey" FOREIGN KEY ("releaseId") REFERENCES "Release" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "RegressionCheck" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "status" TEXT NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 0,
    "agentId" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "input" TEXT NOT NULL,
    "projectId" TEXT,
    "baseCommit" TEXT,
    "expectation" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "faults" TEXT NOT NULL,
    "cause" TEXT NOT NULL,
    "reason" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "proposalId" TEXT,
    "scripted" BOOLEAN NOT NULL,
    "decidedBy" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT "RegressionCheck_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "Agent" ("id") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "RegressionCheck_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Occurrence" (
    "checkId" TEXT NOT NULL,
    "runId" TEXT NOT NULL,

    PRIMARY KEY ("checkId", "runId"),
    CONSTRAINT "Occurrence_checkId_fkey" FOREIGN KEY ("checkId") REFERENCES "RegressionCheck" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Backtest" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "agentId" TEXT NOT NULL,
    "releaseId" TEXT NOT NULL,
    "revision" TEXT NOT NULL,
    "maxCostMicros" BIGINT NOT NULL,
    "startedById" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT "Backtest_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "Agent" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Replay" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "checkId" TEXT,
    "backtestId" TEXT,
    "revision" TEXT NOT NULL,
    "sourceRunId" TEXT NOT NULL,
    "runId" TEXT,
    "expectation" TEXT NOT NULL,
    "verdict" TEXT,
    "findings" TEXT NOT NULL DEFAULT '[]',
    "reason" TEXT,
    CONSTRAINT "Replay_checkId_fkey" FOREIGN KEY ("checkId") REFERENCES "RegressionCheck" ("id") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "Replay_backtestId_fkey" FOREIGN KEY ("backtestId") REFERENCES "Backtest" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Webhook" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "url" TEXT NOT NULL,
    "events" TEXT,
    "secret" TEXT NOT NULL,
    "allowPrivateHost" BOOLEAN NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "Delivery" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "webhookId" TEXT NOT NULL,
    "messageId" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "body" TEXT NOT NULL,
    "status" TEXT NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 0,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "result" TEXT,
    "nextAt" DATETIME,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT "Delivery_webhookId_fkey" FOREIGN KEY ("webhookId") REFERENCES "Webhook" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Recipient" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "userId" TEXT,
    "name" TEXT NOT NULL,
    "address" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "told" TEXT NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 0,
    "quietUntil" DATETIME,
    "error" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT "Recipient_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User" ("id") ON DELETE CASCADE ON UPDATE CASCADE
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
CREATE TABLE "new_Run" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "status" TEXT NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 0,
    "role" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "revision" TEXT NOT NULL,
    "projectId" TEXT,
    "goalId" TEXT,
    "unitId" TEXT,
    "startedById" TEXT NOT NULL,
    "releaseId" TEXT,
    "replayId" TEXT,
    "drawId" TEXT,
    "simulation" BOOLEAN NOT NULL DEFAULT false,
    "scripted" BOOLEAN NOT NULL DEFAULT false,
    "input" TEXT NOT NULL,
    "allowance" TEXT NOT NULL,
    "parentStepId" TEXT,
    "baseCommit" TEXT,
    "baseTree" TEXT,
    "headCommit" TEXT,
    "headTree" TEXT,
    "output" TEXT,
    "submission" TEXT,
    "error" TEXT,
    "failure" TEXT,
    "waitingOn" TEXT,
    "paused" BOOLEAN NOT NULL DEFAULT false,
    "trimmed" BOOLEAN NOT NULL DEFAULT false,
    "heeded" BOOLEAN NOT NULL DEFAULT false,
    "workedMs" INTEGER NOT NULL DEFAULT 0,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "finishedAt" DATETIME
);
INSERT INTO "new_Run" ("agentId", "allowance", "baseCommit", "baseTree", "createdAt", "error", "failure", "finishedAt", "goalId", "headCommit", "headTree", "heeded", "id", "input", "output", "parentStepId", "paused", "projectId", "revision", "role", "scripted", "simulation", "startedById", "status", "submission", "unitId", "version", "waitingOn", "workedMs") SELECT "agentId", "allowance", "baseCommit", "baseTree", "createdAt", "error", "failure", "finishedAt", "goalId", "headCommit", "headTree", "heeded", "id", "input", "output", "parentStepId", "paused", "projectId", "revision", "role", "scripted", "simulation", "startedById", "status", "submission", "unitId", "version", "waitingOn", "workedMs" FROM "Run";
DROP TABLE "Run";
ALTER TABLE "new_Run" RENAME TO "Run";
CREATE INDEX "Run_unitId_id_idx" ON "Run"("unitId", "id");
CREATE INDEX "Run_goalId_id_idx" ON "Run"("goalId", "id");
CREATE INDEX "Run_agentId_id_idx" ON "Run"("agentId", "id");
CREATE INDEX "Run_releaseId_id_idx" ON "Run"("releaseId", "id");
CREATE INDEX "Run_status_id_idx" ON "Run"("status", "id");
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
CREATE INDEX "Session_userId_idx" ON "Session"("userId");

-- CreateIndex
CREATE UNIQUE INDEX "Identity_userId_issuer_key" ON "Identity"("userId", "issuer");

-- CreateIndex
CREATE UNIQUE INDEX "AccessLink_email_key" ON "AccessLink"("email");

-- CreateIndex
CREATE UNIQUE INDEX "AccessLink_hash_key" ON "AccessLink"("hash");

-- CreateIndex
CREATE INDEX "SignInTally_until_idx" ON "SignInTally"("until");

-- CreateIndex
CREATE UNIQUE INDEX "Draw_runId_key" ON "Draw"("runId");

-- CreateIndex
CREATE INDEX "Draw_releaseId_id_idx" ON "Draw"("releaseId", "id");

-- CreateIndex
CREATE INDEX "Draw_releaseId_outcome_idx" ON "Draw"("releaseId", "outcome");

-- CreateIndex
CREATE INDEX "McpTool_serverId_id_idx" ON "McpTool"("serverId", "id");

-- CreateIndex
CREATE INDEX "ToolWrite_lineId_tool_status_idx" ON "ToolWrite"("lineId", "tool", "status");

-- CreateIndex
CREATE INDEX "ToolWrite_status_id_idx" ON "ToolWrite"("status", "id");

-- CreateIndex
CREATE UNIQUE INDEX "ToolWrite_runId_position_key" ON "ToolWrite"("runId", "position");

-- CreateIndex
CREATE INDEX "Change_status_dismissedBy_id_idx" ON "Change"("status", "dismissedBy", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Change_runId_runKey_key" ON "Change"("runId", "runKey");

-- CreateIndex
CREATE INDEX "ChangeStep_url_status_idx" ON "ChangeStep"("url", "status");

-- CreateIndex
CREATE INDEX "ChangeStep_resourceId_idx" ON "ChangeStep"("resourceId");

-- CreateIndex
CREATE INDEX "Preview_changeId_idx" ON "Preview"("changeId");

-- CreateIndex
CREATE INDEX "Receipt_changeId_id_idx" ON "Receipt"("changeId", "id");

-- CreateIndex
CREATE INDEX "Release_stage_agentId_idx" ON "Release"("stage", "agentId");

-- CreateIndex
CREATE INDEX "Release_alertedAt_idx" ON "Release"("alertedAt");

-- CreateIndex
CREATE UNIQUE INDEX "Release_agentId_number_key" ON "Release"("agentId", "number");

-- CreateIndex
CREATE INDEX "AcceptedRun_releaseId_idx" ON "AcceptedRun"("releaseId");

-- CreateIndex
CREATE INDEX "RegressionCheck_agentId_status_id_idx" ON "RegressionCheck"("agentId", "status", "id");

-- CreateIndex
CREATE INDEX "RegressionCheck_status_id_idx" ON "RegressionCheck"("status", "id");

-- CreateIndex
CREATE INDEX "RegressionCheck_fingerprint_idx" ON "RegressionCheck"("fingerprint");

-- CreateIndex
CREATE INDEX "Backtest_releaseId_id_idx" ON "Backtest"("releaseId", "id");

-- CreateIndex
CREATE INDEX "Backtest_agentId_id_idx" ON "Backtest"("agentId", "id");

-- CreateIndex
CREATE INDEX "Replay_checkId_revision_id_idx" ON "Replay"("checkId", "revision", "id");

-- CreateIndex
CREATE INDEX "Replay_backtestId_id_idx" ON "Replay"("backtestId", "id");

-- CreateIndex
CREATE INDEX "Replay_runId_idx" ON "Replay"("runId");

-- CreateIndex
CREATE INDEX "Delivery_webhookId_id_idx" ON "Delivery"("webhookId", "id");

-- CreateIndex
CREATE INDEX "Delivery_createdAt_idx" ON "Delivery"("createdAt");

-- CreateIndex
CREATE UNIQUE INDEX "Delivery_webhookId_messageId_key" ON "Delivery"("webhookId", "messageId");

-- CreateIndex
CREATE UNIQUE INDEX "Recipient_fingerprint_key" ON "Recipient"("fingerprint");

-- CreateIndex
CREATE INDEX "Recipient_userId_id_idx" ON "Recipient"("userId", "id");

-- CreateIndex
CREATE INDEX "Event_createdAt_stream_seq_idx" ON "Event"("createdAt", "stream", "seq") WHERE "via" IS NOT NULL;

-- CreateIndex
CREATE INDEX "Event_actorId_createdAt_stream_seq_idx" ON "Event"("actorId", "createdAt", "stream", "seq") WHERE "via" IS NOT NULL;

-- CreateIndex
CREATE INDEX "Event_via_createdAt_stream_seq_idx" ON "Event"("via", "createdAt", "stream", "seq") WHERE "via" IS NOT NULL;

-- CreateIndex
CREATE INDEX "Event_type_createdAt_stream_seq_idx" ON "Event"("type", "createdAt", "stream", "seq") WHERE "via" IS NOT NULL;

-- CreateIndex
CREATE INDEX "Event_stream_createdAt_seq_idx" ON "Event"("stream", "createdAt", "seq") WHERE "via" IS NOT NULL;

-- CreateIndex
CREATE INDEX "Unit_rivalOf_idx" ON "Unit"("rivalOf");

-- Fill the new columns
UPDATE "Unit" SET "forkReason" = 'reconcile' WHERE "forkedFrom" IS NOT NULL;
UPDATE "Proposal" SET "byAgent" = true WHERE "approvedBy" LIKE '% (reviewer agent)';
UPDATE "Goal" SET "startedById" = "ownerId" WHERE "status" <> 'draft';
