-- CreateTable
CREATE TABLE "Stream" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "seq" INTEGER NOT NULL
);

-- CreateTable
CREATE TABLE "Event" (
    "stream" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,
    "type" TEXT NOT NULL,
    "unitId" TEXT,
    "actorId" TEXT,
    "via" TEXT,
    "data" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL,

    PRIMARY KEY ("stream", "seq")
);

-- CreateTable
CREATE TABLE "Job" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "kind" TEXT NOT NULL,
    "queue" TEXT,
    "payload" TEXT NOT NULL,
    "runAt" DATETIME NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "error" TEXT,
    "failedAt" DATETIME
);

-- CreateTable
CREATE TABLE "Setting" (
    "key" TEXT NOT NULL PRIMARY KEY,
    "value" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "User" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "email" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "passwordHash" TEXT,
    "roles" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "ApiToken" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "userId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "roles" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" DATETIME,
    "revokedAt" DATETIME,
    CONSTRAINT "ApiToken_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "IdempotencyKey" (
    "userId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "requestHash" TEXT NOT NULL,
    "response" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,

    PRIMARY KEY ("userId", "key")
);

-- CreateTable
CREATE TABLE "Project" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "repository" TEXT NOT NULL,
    "credentials" TEXT,
    "github" TEXT,
    "githubToken" TEXT,
    "targetBranch" TEXT NOT NULL,
    "settings" TEXT NOT NULL,
    "sample" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "Provider" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "kind" TEXT NOT NULL,
    "baseUrl" TEXT,
    "apiKey" TEXT,
    "prices" TEXT NOT NULL,
    "script" TEXT,
    "waitUntil" DATETIME,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "Ledger" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "spentMicros" BIGINT NOT NULL DEFAULT 0,
    "reservedMicros" BIGINT NOT NULL DEFAULT 0,
    "spentTokens" BIGINT NOT NULL DEFAULT 0,
    "reservedTokens" BIGINT NOT NULL DEFAULT 0,
    "unknownCalls" INTEGER NOT NULL DEFAULT 0
);

-- CreateTable
CREATE TABLE "Reservation" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "runId" TEXT NOT NULL,
    "ledgers" TEXT NOT NULL,
    "micros" BIGINT,
    "tokens" BIGINT NOT NULL
);

-- CreateTable
CREATE TABLE "Agent" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "name" TEXT NOT NULL,
    "ownerId" TEXT NOT NULL,
    "revision" TEXT NOT NULL,
    "frozen" BOOLEAN NOT NULL DEFAULT false,
    "sample" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" DATETIME NOT NULL,
    "yaml" TEXT NOT NULL
);

-- CreateTable
CREATE TABLE "AgentRevision" (
    "agentId" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "definition" TEXT NOT NULL,
    "yaml" TEXT NOT NULL,
    "authorId" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,

    PRIMARY KEY ("agentId", "hash"),
    CONSTRAINT "AgentRevision_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "Agent" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Run" (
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
    "heeded" BOOLEAN NOT NULL DEFAULT false,
    "workedMs" INTEGER NOT NULL DEFAULT 0,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "finishedAt" DATETIME
);

-- CreateTable
CREATE TABLE "Step" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "runId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "content" TEXT NOT NULL,
    "commit" TEXT,
    "durationMs" INTEGER NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT "Step_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Note" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "unitId" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "delivered" BOOLEAN NOT NULL DEFAULT false
);

-- CreateTable
CREATE TABLE "Question" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "status" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "askerId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "runId" TEXT,
    "goalId" TEXT,
    "unitId" TEXT,
    "text" TEXT NOT NULL,
    "answer" TEXT,
    "allow" BOOLEAN,
    "answeredById" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "Proof" (
    "seq" INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    "runId" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "envelope" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "revision" TEXT NOT NULL,
    "goalId" TEXT,
    "outcome" TEXT NOT NULL,
    "verification" TEXT NOT NULL,
    "simulation" BOOLEAN NOT NULL,
    "searchText" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL
);

-- CreateTable
CREATE TABLE "Tally" (
    "agentId" TEXT NOT NULL,
    "revision" TEXT NOT NULL,
    "verified" INTEGER NOT NULL DEFAULT 0,
    "failed" INTEGER NOT NULL DEFAULT 0,
    "unverified" INTEGER NOT NULL DEFAULT 0,

    PRIMARY KEY ("agentId", "revision")
);

-- CreateTable
CREATE TABLE "Attestation" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "runId" TEXT NOT NULL,
    "checkId" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "holds" BOOLEAN NOT NULL,
    "notes" TEXT,
    "envelope" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT "Attestation_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Proof" ("runId") ON DELETE RESTRICT ON UPDATE CASCADE,
    CONSTRAINT "Attestation_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Proposal" (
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
    "applyAt" DATETIME,
    "waitingOn" TEXT,
    "landedCommit" TEXT,
    "placement" TEXT,
    "candidateSeq" INTEGER,
    "pullRequest" TEXT,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- CreateTable
CREATE TABLE "PullRequest" (
    "goalId" TEXT NOT NULL PRIMARY KEY,
    "home" TEXT NOT NULL,
    "number" INTEGER,
    "heads" TEXT NOT NULL,
    "published" TEXT,
    "proposalVersion" INTEGER NOT NULL,
    "heard" TEXT NOT NULL DEFAULT '[]',
    "round" INTEGER NOT NULL DEFAULT 0,
    "activeAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "ended" BOOLEAN NOT NULL DEFAULT false,
    CONSTRAINT "PullRequest_goalId_fkey" FOREIGN KEY ("goalId") REFERENCES "Goal" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "PassedCheck" (
    "key" TEXT NOT NULL PRIMARY KEY,
    "projectId" TEXT NOT NULL,
    "evidence" TEXT NOT NULL,
    CONSTRAINT "PassedCheck_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Conflict" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "status" TEXT NOT NULL,
    "proposalId" TEXT NOT NULL,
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

-- CreateTable
CREATE TABLE "Review" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "proposalId" TEXT NOT NULL,
    "userId" TEXT,
    "runId" TEXT,
    "author" TEXT NOT NULL,
    "verdict" TEXT NOT NULL,
    "notes" TEXT,
    "comments" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT "Review_proposalId_fkey" FOREIGN KEY ("proposalId") REFERENCES "Proposal" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "ViewedFile" (
    "unitId" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "blob" TEXT NOT NULL,

    PRIMARY KEY ("unitId", "userId", "path")
);

-- CreateTable
CREATE TABLE "Goal" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "status" TEXT NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 0,
    "title" TEXT NOT NULL,
    "objective" TEXT NOT NULL,
    "projectId" TEXT,
    "ownerId" TEXT NOT NULL,
    "staffing" TEXT NOT NULL,
    "promotesSeq" INTEGER,
    "revertsId" TEXT,
    "issueUrl" TEXT,
    "rootId" TEXT NOT NULL,
    "scripted" BOOLEAN NOT NULL DEFAULT false,
    "maxCostMicros" BIGINT,
    "maxDurationMs" INTEGER,
    "settings" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "finishedAt" DATETIME,
    CONSTRAINT "Goal_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project" ("id") ON DELETE SET NULL ON UPDATE CASCADE,
    CONSTRAINT "Goal_ownerId_fkey" FOREIGN KEY ("ownerId") REFERENCES "User" ("id") ON DELETE RESTRICT ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Unit" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "status" TEXT NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 0,
    "kind" TEXT NOT NULL,
    "waitsFor" TEXT,
    "reason" TEXT,
    "goalId" TEXT NOT NULL,
    "parentId" TEXT,
    "forkedFrom" TEXT,
    "key" TEXT NOT NULL,
    "depth" INTEGER NOT NULL,
    "title" TEXT NOT NULL,
    "prompt" TEXT NOT NULL,
    "agentId" TEXT,
    "revision" TEXT,
    "settings" TEXT NOT NULL,
    "maxCostMicros" BIGINT,
    "maxDurationMs" INTEGER,
    "unmet" INTEGER NOT NULL DEFAULT 0,
    "runId" TEXT,
    "fresh" BOOLEAN NOT NULL DEFAULT false,
    "asIs" BOOLEAN NOT NULL DEFAULT false,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "steers" INTEGER NOT NULL DEFAULT 0,
    "lastFailure" TEXT,
    "startsAtMs" INTEGER NOT NULL DEFAULT 0,
    "workedMs" INTEGER NOT NULL DEFAULT 0,
    "baseCommit" TEXT,
    "headCommit" TEXT,
    "plan" TEXT,
    "output" TEXT,
    "updatedAt" DATETIME NOT NULL,
    CONSTRAINT "Unit_goalId_fkey" FOREIGN KEY ("goalId") REFERENCES "Goal" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Dependency" (
    "unitId" TEXT NOT NULL,
    "dependsOnId" TEXT NOT NULL,

    PRIMARY KEY ("unitId", "dependsOnId"),
    CONSTRAINT "Dependency_unitId_fkey" FOREIGN KEY ("unitId") REFERENCES "Unit" ("id") ON DELETE CASCADE ON UPDATE CASCADE,
    CONSTRAINT "Dependency_dependsOnId_fkey" FOREIGN KEY ("dependsOnId") REFERENCES "Unit" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateTable
CREATE TABLE "Signal" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "goalId" TEXT NOT NULL,
    "unitIds" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "severity" TEXT NOT NULL,
    "feedback" TEXT NOT NULL,
    "decision" TEXT NOT NULL,
    "rationale" TEXT NOT NULL,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP,
    CONSTRAINT "Signal_goalId_fkey" FOREIGN KEY ("goalId") REFERENCES "Goal" ("id") ON DELETE CASCADE ON UPDATE CASCADE
);

-- CreateIndex
CREATE UNIQUE INDEX "User_email_key" ON "User"("email");

-- CreateIndex
CREATE UNIQUE INDEX "ApiToken_hash_key" ON "ApiToken"("hash");

-- CreateIndex
CREATE INDEX "ApiToken_userId_id_idx" ON "ApiToken"("userId", "id");

-- CreateIndex
CREATE INDEX "IdempotencyKey_createdAt_idx" ON "IdempotencyKey"("createdAt");

-- CreateIndex
CREATE INDEX "Reservation_runId_idx" ON "Reservation"("runId");

-- CreateIndex
CREATE INDEX "Run_unitId_id_idx" ON "Run"("unitId", "id");

-- CreateIndex
CREATE INDEX "Run_goalId_id_idx" ON "Run"("goalId", "id");

-- CreateIndex
CREATE INDEX "Run_agentId_id_idx" ON "Run"("agentId", "id");

-- CreateIndex
CREATE INDEX "Run_status_id_idx" ON "Run"("status", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Step_runId_position_key" ON "Step"("runId", "position");

-- CreateIndex
CREATE INDEX "Note_unitId_id_idx" ON "Note"("unitId", "id");

-- CreateIndex
CREATE INDEX "Question_status_id_idx" ON "Question"("status", "id");

-- CreateIndex
CREATE INDEX "Question_goalId_id_idx" ON "Question"("goalId", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Question_askerId_key_key" ON "Question"("askerId", "key");

-- CreateIndex
CREATE UNIQUE INDEX "Proof_runId_key" ON "Proof"("runId");

-- CreateIndex
CREATE UNIQUE INDEX "Proof_hash_key" ON "Proof"("hash");

-- CreateIndex
CREATE INDEX "Proof_seq_simulation_searchText_idx" ON "Proof"("seq", "simulation", "searchText");

-- CreateIndex
CREATE INDEX "Proof_simulation_seq_idx" ON "Proof"("simulation", "seq");

-- CreateIndex
CREATE INDEX "Proof_agentId_seq_idx" ON "Proof"("agentId", "seq");

-- CreateIndex
CREATE INDEX "Proof_verification_seq_idx" ON "Proof"("verification", "seq");

-- CreateIndex
CREATE INDEX "Proof_outcome_seq_idx" ON "Proof"("outcome", "seq");

-- CreateIndex
CREATE INDEX "Proof_goalId_seq_idx" ON "Proof"("goalId", "seq");

-- CreateIndex
CREATE INDEX "Attestation_runId_id_idx" ON "Attestation"("runId", "id");

-- CreateIndex
CREATE INDEX "Proposal_goalId_id_idx" ON "Proposal"("goalId", "id");

-- CreateIndex
CREATE INDEX "Proposal_unitId_id_idx" ON "Proposal"("unitId", "id");

-- CreateIndex
CREATE INDEX "Proposal_status_id_idx" ON "Proposal"("status", "id");

-- CreateIndex
CREATE INDEX "Proposal_landedCommit_idx" ON "Proposal"("landedCommit");

-- CreateIndex
CREATE INDEX "Proposal_projectId_candidateSeq_idx" ON "Proposal"("projectId", "candidateSeq");

-- CreateIndex
CREATE INDEX "PassedCheck_projectId_idx" ON "PassedCheck"("projectId");

-- CreateIndex
CREATE UNIQUE INDEX "Conflict_proposalId_key" ON "Conflict"("proposalId");

-- CreateIndex
CREATE INDEX "Conflict_status_id_idx" ON "Conflict"("status", "id");

-- CreateIndex
CREATE INDEX "Conflict_unitId_idx" ON "Conflict"("unitId");

-- CreateIndex
CREATE INDEX "Review_proposalId_idx" ON "Review"("proposalId");

-- CreateIndex
CREATE INDEX "Goal_status_id_idx" ON "Goal"("status", "id");

-- CreateIndex
CREATE INDEX "Goal_projectId_id_idx" ON "Goal"("projectId", "id");

-- CreateIndex
CREATE INDEX "Unit_goalId_status_waitsFor_unmet_id_idx" ON "Unit"("goalId", "status", "waitsFor", "unmet", "id");

-- CreateIndex
CREATE INDEX "Unit_parentId_status_idx" ON "Unit"("parentId", "status");

-- CreateIndex
CREATE INDEX "Unit_status_id_idx" ON "Unit"("status", "id");

-- CreateIndex
CREATE INDEX "Dependency_dependsOnId_idx" ON "Dependency"("dependsOnId");

-- CreateIndex
CREATE INDEX "Signal_goalId_id_idx" ON "Signal"("goalId", "id");
