-- DropIndex
DROP INDEX "Proof_seq_simulation_searchText_idx";

-- DropIndex
DROP INDEX "Proof_simulation_seq_idx";

-- DropIndex
DROP INDEX "Proof_agentId_seq_idx";

-- DropIndex
DROP INDEX "Proof_verification_seq_idx";

-- DropIndex
DROP INDEX "Proof_outcome_seq_idx";

-- RedefineTables
PRAGMA defer_foreign_keys=ON;
PRAGMA foreign_keys=OFF;
CREATE TABLE "new_Draw" (
    "id" TEXT NOT NULL PRIMARY KEY,
    "releaseId" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "arm" TEXT NOT NULL,
    "percent" INTEGER NOT NULL,
    "runId" TEXT NOT NULL,
    "outcome" TEXT,
    "counted" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);
INSERT INTO "new_Draw" ("agentId", "arm", "counted", "createdAt", "id", "outcome", "percent", "releaseId", "runId") SELECT "agentId", "arm", "counted", "createdAt", "id", "outcome", "percent", "releaseId", "runId" FROM "Draw";
DROP TABLE "Draw";
ALTER TABLE "new_Draw" RENAME TO "Draw";
CREATE UNIQUE INDEX "Draw_runId_key" ON "Draw"("runId");
CREATE INDEX "Draw_releaseId_id_idx" ON "Draw"("releaseId", "id");
CREATE INDEX "Draw_releaseId_outcome_idx" ON "Draw"("releaseId", "outcome");
PRAGMA foreign_keys=ON;
PRAGMA defer_foreign_keys=OFF;

-- CreateIndex
CREATE INDEX "Event_actorId_via_createdAt_stream_seq_idx" ON "Event"("actorId", "via", "createdAt", "stream", "seq") WHERE "via" IS NOT NULL;

-- CreateIndex
CREATE INDEX "Event_actorId_type_createdAt_stream_seq_idx" ON "Event"("actorId", "type", "createdAt", "stream", "seq") WHERE "via" IS NOT NULL;

-- CreateIndex
CREATE INDEX "Event_type_via_createdAt_stream_seq_idx" ON "Event"("type", "via", "createdAt", "stream", "seq") WHERE "via" IS NOT NULL;

-- CreateIndex
CREATE INDEX "Run_agentId_status_id_idx" ON "Run"("agentId", "status", "id");

-- CreateIndex
CREATE INDEX "Run_agentId_revision_id_idx" ON "Run"("agentId", "revision", "id");

-- CreateIndex
CREATE INDEX "Proof_seq_agentId_outcome_verification_simulation_searchText_idx" ON "Proof"("seq", "agentId", "outcome", "verification", "simulation", "searchText");

-- CreateIndex
CREATE INDEX "Proof_outcome_verification_simulation_seq_idx" ON "Proof"("outcome", "verification", "simulation", "seq");

-- CreateIndex
CREATE INDEX "Proof_agentId_outcome_verification_simulation_seq_idx" ON "Proof"("agentId", "outcome", "verification", "simulation", "seq");

-- CreateIndex
CREATE INDEX "Proposal_projectId_id_idx" ON "Proposal"("projectId", "id");

-- CreateIndex
CREATE INDEX "Proposal_projectId_status_id_idx" ON "Proposal"("projectId", "status", "id");

-- CreateIndex
CREATE INDEX "Goal_projectId_status_id_idx" ON "Goal"("projectId", "status", "id");

-- CreateIndex
CREATE INDEX "Change_status_id_idx" ON "Change"("status", "id");
