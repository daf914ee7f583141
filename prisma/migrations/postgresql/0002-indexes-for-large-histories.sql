-- DropIndex
DROP INDEX "Proof_simulation_seq_idx";

-- DropIndex
DROP INDEX "Proof_agentId_seq_idx";

-- DropIndex
DROP INDEX "Proof_verification_seq_idx";

-- DropIndex
DROP INDEX "Proof_outcome_seq_idx";

-- AlterTable
ALTER TABLE "Draw" DROP COLUMN "arrival";

-- CreateIndex
CREATE INDEX "Event_actorId_via_createdAt_stream_seq_idx" ON "Event"("actorId", "via", "createdAt", "stream", "seq") WHERE ("via" IS NOT NULL);

-- CreateIndex
CREATE INDEX "Event_actorId_type_createdAt_stream_seq_idx" ON "Event"("actorId", "type", "createdAt", "stream", "seq") WHERE ("via" IS NOT NULL);

-- CreateIndex
CREATE INDEX "Event_type_via_createdAt_stream_seq_idx" ON "Event"("type", "via", "createdAt", "stream", "seq") WHERE ("via" IS NOT NULL);

-- CreateIndex
CREATE INDEX "Run_agentId_status_id_idx" ON "Run"("agentId", "status", "id");

-- CreateIndex
CREATE INDEX "Run_agentId_revision_id_idx" ON "Run"("agentId", "revision", "id");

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
