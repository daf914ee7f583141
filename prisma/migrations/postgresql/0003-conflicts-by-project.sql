-- AlterTable
ALTER TABLE "Conflict" ADD COLUMN     "projectId" TEXT;
UPDATE "Conflict" SET "projectId" = (SELECT "projectId" FROM "Proposal" WHERE "Proposal"."id" = "Conflict"."proposalId");
ALTER TABLE "Conflict" ALTER COLUMN "projectId" SET NOT NULL;

-- CreateIndex
CREATE INDEX "Conflict_projectId_id_idx" ON "Conflict"("projectId", "id");

-- CreateIndex
CREATE INDEX "Conflict_projectId_status_id_idx" ON "Conflict"("projectId", "status", "id");
