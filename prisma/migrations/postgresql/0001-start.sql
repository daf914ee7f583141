-- CreateEnum
CREATE TYPE "WorkerRole" AS ENUM ('keeper', 'web', 'worker');

-- CreateEnum
CREATE TYPE "ProviderKind" AS ENUM ('anthropic', 'openai', 'google', 'openai_compatible', 'scripted');

-- CreateEnum
CREATE TYPE "Arm" AS ENUM ('stable', 'canary');

-- CreateEnum
CREATE TYPE "DrawOutcome" AS ENUM ('success', 'failure', 'cancelled', 'unverified');

-- CreateEnum
CREATE TYPE "ToolPolicy" AS ENUM ('allow', 'ask', 'deny');

-- CreateEnum
CREATE TYPE "WriteStatus" AS ENUM ('sent', 'answered', 'unknown', 'happened', 'not_happened');

-- CreateEnum
CREATE TYPE "RunStatus" AS ENUM ('queued', 'running', 'waiting', 'succeeded', 'failed', 'cancelled');

-- CreateEnum
CREATE TYPE "RunRole" AS ENUM ('worker', 'planner', 'reviewer', 'rai', 'rubberduck');

-- CreateEnum
CREATE TYPE "QuestionKind" AS ENUM ('question', 'permission', 'uncertain_write');

-- CreateEnum
CREATE TYPE "QuestionStatus" AS ENUM ('open', 'answered', 'withdrawn');

-- CreateEnum
CREATE TYPE "Verification" AS ENUM ('verified', 'failed', 'unverified');

-- CreateEnum
CREATE TYPE "Gate" AS ENUM ('task', 'workspace');

-- CreateEnum
CREATE TYPE "Branch" AS ENUM ('staging', 'candidate', 'target');

-- CreateEnum
CREATE TYPE "ProposalStatus" AS ENUM ('checks_failed', 'pending', 'approved', 'applied', 'conflicted', 'rejected', 'superseded', 'reverted');

-- CreateEnum
CREATE TYPE "ConflictStatus" AS ENUM ('open', 'reconciling', 'restarted', 'resolved', 'closed');

-- CreateEnum
CREATE TYPE "Verdict" AS ENUM ('approve', 'request_changes', 'reject', 'block');

-- CreateEnum
CREATE TYPE "GoalStatus" AS ENUM ('draft', 'running', 'waiting', 'succeeded', 'failed', 'cancelled');

-- CreateEnum
CREATE TYPE "UnitStatus" AS ENUM ('pending', 'running', 'paused', 'in_review', 'done', 'blocked', 'superseded', 'cancelled');

-- CreateEnum
CREATE TYPE "UnitKind" AS ENUM ('task', 'plan', 'team', 'experiment');

-- CreateEnum
CREATE TYPE "ForkReason" AS ENUM ('reconcile', 'experiment', 'redirect', 'replay', 'counterfactual');

-- CreateEnum
CREATE TYPE "Wait" AS ENUM ('person', 'children', 'forks', 'unfreeze');

-- CreateEnum
CREATE TYPE "ResourceKind" AS ENUM ('json_record', 'webdav_text');

-- CreateEnum
CREATE TYPE "ChangeStatus" AS ENUM ('draft', 'running', 'applied', 'partial', 'undone', 'needs_review');

-- CreateEnum
CREATE TYPE "ChangeAction" AS ENUM ('apply', 'undo', 'reconcile');

-- CreateEnum
CREATE TYPE "ChangeStepStatus" AS ENUM ('pending', 'writing', 'applied', 'undone', 'uncertain', 'abandoned');

-- CreateEnum
CREATE TYPE "ReleaseStage" AS ENUM ('snapshot', 'simulated', 'candidate', 'canary', 'stable', 'retired', 'rolled_back');

-- CreateEnum
CREATE TYPE "RegressionStatus" AS ENUM ('pending', 'accepted', 'rejected');

-- CreateEnum
CREATE TYPE "RegressionCause" AS ENUM ('failed_check', 'broken_limit', 'required_check', 'rejected', 'reverted');

-- CreateEnum
CREATE TYPE "ReplayVerdict" AS ENUM ('pass', 'fail', 'unknown');

-- CreateEnum
CREATE TYPE "DeliveryStatus" AS ENUM ('pending', 'delivered', 'failed');

-- CreateTable
CREATE TABLE "Stream" (
    "id" TEXT NOT NULL,
    "seq" INTEGER NOT NULL,

    CONSTRAINT "Stream_pkey" PRIMARY KEY ("id")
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
    "createdAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Event_pkey" PRIMARY KEY ("stream","seq")
);

-- CreateTable
CREATE TABLE "Job" (
    "id" TEXT NOT NULL,
    "kind" TEXT NOT NULL,
    "queue" TEXT,
    "payload" TEXT NOT NULL,
    "runAt" TIMESTAMP(3) NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "error" TEXT,
    "failedAt" TIMESTAMP(3),

    CONSTRAINT "Job_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Worker" (
    "id" TEXT NOT NULL,
    "role" "WorkerRole" NOT NULL,
    "host" TEXT NOT NULL,
    "pid" INTEGER NOT NULL,
    "url" TEXT,
    "maxRuns" INTEGER NOT NULL,
    "activeRuns" INTEGER NOT NULL DEFAULT 0,
    "poolId" TEXT,
    "startedAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "seenAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Worker_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Setting" (
    "key" TEXT NOT NULL,
    "value" TEXT NOT NULL,

    CONSTRAINT "Setting_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "User" (
    "id" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "passwordHash" TEXT,
    "roles" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "removedAt" TIMESTAMP(3),

    CONSTRAINT "User_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Session" (
    "id" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "expiresAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Session_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Identity" (
    "issuer" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "userId" TEXT NOT NULL,

    CONSTRAINT "Identity_pkey" PRIMARY KEY ("issuer","subject")
);

-- CreateTable
CREATE TABLE "AccessLink" (
    "id" TEXT NOT NULL,
    "email" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "roles" TEXT,
    "authorId" TEXT,
    "expiresAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "AccessLink_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SignInTally" (
    "key" TEXT NOT NULL,
    "attempts" INTEGER NOT NULL,
    "until" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "SignInTally_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "ApiToken" (
    "id" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "roles" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMP(3),
    "revokedAt" TIMESTAMP(3),

    CONSTRAINT "ApiToken_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "IdempotencyKey" (
    "userId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "requestHash" TEXT NOT NULL,
    "response" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "IdempotencyKey_pkey" PRIMARY KEY ("userId","key")
);

-- CreateTable
CREATE TABLE "Project" (
    "id" TEXT NOT NULL,
    "repository" TEXT NOT NULL,
    "credentials" TEXT,
    "github" TEXT,
    "githubToken" TEXT,
    "targetBranch" TEXT NOT NULL,
    "settings" TEXT NOT NULL,
    "sample" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Project_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Provider" (
    "id" TEXT NOT NULL,
    "kind" "ProviderKind" NOT NULL,
    "baseUrl" TEXT,
    "apiKey" TEXT,
    "prices" TEXT NOT NULL,
    "script" TEXT,
    "waitUntil" TIMESTAMP(3),
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Provider_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Ledger" (
    "id" TEXT NOT NULL,
    "spentMicros" BIGINT NOT NULL DEFAULT 0,
    "reservedMicros" BIGINT NOT NULL DEFAULT 0,
    "spentTokens" BIGINT NOT NULL DEFAULT 0,
    "reservedTokens" BIGINT NOT NULL DEFAULT 0,
    "unknownCalls" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "Ledger_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Reservation" (
    "id" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "ledgers" TEXT NOT NULL,
    "micros" BIGINT,
    "tokens" BIGINT NOT NULL,

    CONSTRAINT "Reservation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Agent" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "ownerId" TEXT NOT NULL,
    "revision" TEXT NOT NULL,
    "frozen" BOOLEAN NOT NULL DEFAULT false,
    "stableRevision" TEXT,
    "canaryId" TEXT,
    "canaryRevision" TEXT,
    "canaryPercent" INTEGER,
    "sample" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMP(3) NOT NULL,
    "yaml" TEXT NOT NULL,

    CONSTRAINT "Agent_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "HarnessGrant" (
    "agentId" TEXT NOT NULL,
    "credentials" TEXT NOT NULL,
    "allowedHosts" TEXT NOT NULL,
    "readablePaths" TEXT NOT NULL,
    "inSimulations" BOOLEAN NOT NULL,

    CONSTRAINT "HarnessGrant_pkey" PRIMARY KEY ("agentId")
);

-- CreateTable
CREATE TABLE "AgentRevision" (
    "agentId" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "definition" TEXT NOT NULL,
    "yaml" TEXT NOT NULL,
    "authorId" TEXT NOT NULL,
    "variantOf" TEXT,
    "rolledBack" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "AgentRevision_pkey" PRIMARY KEY ("agentId","hash")
);

-- CreateTable
CREATE TABLE "Draw" (
    "id" TEXT NOT NULL,
    "releaseId" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "arm" "Arm" NOT NULL,
    "percent" INTEGER NOT NULL,
    "runId" TEXT NOT NULL,
    "outcome" "DrawOutcome",
    "arrival" TEXT,
    "counted" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Draw_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "McpServer" (
    "id" TEXT NOT NULL,
    "endpoint" TEXT NOT NULL,
    "secrets" TEXT NOT NULL,
    "timeoutMs" INTEGER NOT NULL,
    "error" TEXT,
    "refreshedAt" TIMESTAMP(3) NOT NULL,
    "sample" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "McpServer_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "McpTool" (
    "id" TEXT NOT NULL,
    "serverId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "description" TEXT NOT NULL,
    "inputSchema" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "policy" "ToolPolicy" NOT NULL DEFAULT 'ask',
    "readOnly" BOOLEAN NOT NULL DEFAULT false,
    "readOnlyHint" BOOLEAN NOT NULL,
    "changed" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "McpTool_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ToolWrite" (
    "id" TEXT NOT NULL,
    "status" "WriteStatus" NOT NULL,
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
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "ToolWrite_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Run" (
    "id" TEXT NOT NULL,
    "status" "RunStatus" NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 0,
    "role" "RunRole" NOT NULL,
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
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "finishedAt" TIMESTAMP(3),

    CONSTRAINT "Run_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Step" (
    "id" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "content" TEXT NOT NULL,
    "commit" TEXT,
    "durationMs" INTEGER NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Step_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Note" (
    "id" TEXT NOT NULL,
    "unitId" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "delivered" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Note_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Question" (
    "id" TEXT NOT NULL,
    "status" "QuestionStatus" NOT NULL,
    "kind" "QuestionKind" NOT NULL,
    "askerId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "runId" TEXT,
    "goalId" TEXT,
    "unitId" TEXT,
    "text" TEXT NOT NULL,
    "about" TEXT,
    "answer" TEXT,
    "allow" BOOLEAN,
    "answeredById" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Question_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Proof" (
    "seq" INTEGER NOT NULL,
    "runId" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "envelope" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "revision" TEXT NOT NULL,
    "goalId" TEXT,
    "outcome" "RunStatus" NOT NULL,
    "verification" "Verification" NOT NULL,
    "simulation" BOOLEAN NOT NULL,
    "searchText" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Proof_pkey" PRIMARY KEY ("seq")
);

-- CreateTable
CREATE TABLE "Tally" (
    "agentId" TEXT NOT NULL,
    "revision" TEXT NOT NULL,
    "verified" INTEGER NOT NULL DEFAULT 0,
    "failed" INTEGER NOT NULL DEFAULT 0,
    "unverified" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "Tally_pkey" PRIMARY KEY ("agentId","revision")
);

-- CreateTable
CREATE TABLE "Attestation" (
    "id" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "checkId" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "holds" BOOLEAN NOT NULL,
    "notes" TEXT,
    "envelope" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Attestation_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Proposal" (
    "id" TEXT NOT NULL,
    "status" "ProposalStatus" NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 0,
    "gate" "Gate" NOT NULL,
    "branch" "Branch" NOT NULL,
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
    "approvedAt" TIMESTAMP(3),
    "byAgent" BOOLEAN NOT NULL DEFAULT false,
    "applyAt" TIMESTAMP(3),
    "waitingOn" TEXT,
    "landedCommit" TEXT,
    "placement" TEXT,
    "candidateSeq" INTEGER,
    "pullRequest" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Proposal_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "PullRequest" (
    "goalId" TEXT NOT NULL,
    "home" TEXT NOT NULL,
    "number" INTEGER,
    "heads" TEXT NOT NULL,
    "published" TEXT,
    "proposalVersion" INTEGER NOT NULL,
    "heard" TEXT NOT NULL DEFAULT '[]',
    "round" INTEGER NOT NULL DEFAULT 0,
    "activeAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "ended" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "PullRequest_pkey" PRIMARY KEY ("goalId")
);

-- CreateTable
CREATE TABLE "PassedCheck" (
    "key" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "evidence" TEXT NOT NULL,

    CONSTRAINT "PassedCheck_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "Conflict" (
    "id" TEXT NOT NULL,
    "status" "ConflictStatus" NOT NULL,
    "proposalId" TEXT NOT NULL,
    "tip" TEXT NOT NULL,
    "markedCommit" TEXT NOT NULL,
    "entries" TEXT NOT NULL,
    "excerpt" TEXT NOT NULL,
    "restartable" BOOLEAN NOT NULL,
    "unitId" TEXT,
    "takenBy" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Conflict_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Review" (
    "id" TEXT NOT NULL,
    "proposalId" TEXT NOT NULL,
    "userId" TEXT,
    "runId" TEXT,
    "author" TEXT NOT NULL,
    "verdict" "Verdict" NOT NULL,
    "notes" TEXT,
    "comments" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Review_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ViewedFile" (
    "unitId" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "path" TEXT NOT NULL,
    "blob" TEXT NOT NULL,

    CONSTRAINT "ViewedFile_pkey" PRIMARY KEY ("unitId","userId","path")
);

-- CreateTable
CREATE TABLE "Goal" (
    "id" TEXT NOT NULL,
    "status" "GoalStatus" NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 0,
    "title" TEXT NOT NULL,
    "objective" TEXT NOT NULL,
    "projectId" TEXT,
    "ownerId" TEXT NOT NULL,
    "startedById" TEXT,
    "staffing" TEXT NOT NULL,
    "promotesSeq" INTEGER,
    "revertsId" TEXT,
    "issueUrl" TEXT,
    "rootId" TEXT NOT NULL,
    "scripted" BOOLEAN NOT NULL DEFAULT false,
    "maxCostMicros" BIGINT,
    "maxDurationMs" INTEGER,
    "settings" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "finishedAt" TIMESTAMP(3),

    CONSTRAINT "Goal_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Unit" (
    "id" TEXT NOT NULL,
    "status" "UnitStatus" NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 0,
    "kind" "UnitKind" NOT NULL,
    "waitsFor" "Wait",
    "reason" TEXT,
    "goalId" TEXT NOT NULL,
    "parentId" TEXT,
    "forkedFrom" TEXT,
    "forkReason" "ForkReason",
    "forkStepId" TEXT,
    "rivalOf" TEXT,
    "assigneeId" TEXT,
    "pickedBy" TEXT,
    "constraint" TEXT,
    "llm" TEXT,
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
    "drawId" TEXT,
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
    "updatedAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Unit_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Dependency" (
    "unitId" TEXT NOT NULL,
    "dependsOnId" TEXT NOT NULL,

    CONSTRAINT "Dependency_pkey" PRIMARY KEY ("unitId","dependsOnId")
);

-- CreateTable
CREATE TABLE "Signal" (
    "id" TEXT NOT NULL,
    "goalId" TEXT NOT NULL,
    "unitIds" TEXT NOT NULL,
    "source" TEXT NOT NULL,
    "severity" TEXT NOT NULL,
    "feedback" TEXT NOT NULL,
    "decision" TEXT NOT NULL,
    "rationale" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Signal_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Resource" (
    "id" TEXT NOT NULL,
    "kind" "ResourceKind" NOT NULL,
    "url" TEXT NOT NULL,
    "fields" TEXT NOT NULL,
    "username" TEXT,
    "token" TEXT,
    "allowPrivateHost" BOOLEAN NOT NULL,
    "sampleText" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Resource_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Change" (
    "id" TEXT NOT NULL,
    "status" "ChangeStatus" NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 0,
    "title" TEXT NOT NULL,
    "reason" TEXT,
    "preparedBy" TEXT NOT NULL,
    "runId" TEXT,
    "runKey" TEXT,
    "goalId" TEXT,
    "scripted" BOOLEAN NOT NULL DEFAULT false,
    "dismissedBy" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "updatedAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Change_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "ChangeStep" (
    "changeId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "status" "ChangeStepStatus" NOT NULL,
    "action" "ChangeAction",
    "resourceId" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "edits" TEXT NOT NULL,

    CONSTRAINT "ChangeStep_pkey" PRIMARY KEY ("changeId","position")
);

-- CreateTable
CREATE TABLE "Preview" (
    "hash" TEXT NOT NULL,
    "changeId" TEXT NOT NULL,
    "changeVersion" INTEGER NOT NULL,
    "action" "ChangeAction" NOT NULL,
    "plan" TEXT NOT NULL,
    "expiresAt" TIMESTAMP(3) NOT NULL,
    "confirmedBy" TEXT,
    "started" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Preview_pkey" PRIMARY KEY ("hash")
);

-- CreateTable
CREATE TABLE "Receipt" (
    "id" TEXT NOT NULL,
    "changeId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "action" "ChangeAction" NOT NULL,
    "outcome" TEXT NOT NULL,
    "detail" TEXT NOT NULL,
    "httpStatus" INTEGER,
    "etagBefore" TEXT,
    "etagAfter" TEXT,
    "confirmedBy" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Receipt_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Release" (
    "id" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "revision" TEXT NOT NULL,
    "stage" "ReleaseStage" NOT NULL,
    "autoPromote" BOOLEAN NOT NULL DEFAULT false,
    "trial" TEXT,
    "judgement" TEXT,
    "promotedAt" TIMESTAMP(3),
    "alertedAt" TIMESTAMP(3),
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Release_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "AcceptedRun" (
    "runId" TEXT NOT NULL,
    "releaseId" TEXT NOT NULL,
    "author" TEXT NOT NULL,

    CONSTRAINT "AcceptedRun_pkey" PRIMARY KEY ("runId")
);

-- CreateTable
CREATE TABLE "RegressionCheck" (
    "id" TEXT NOT NULL,
    "status" "RegressionStatus" NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 0,
    "agentId" TEXT NOT NULL,
    "title" TEXT NOT NULL,
    "role" "RunRole" NOT NULL,
    "input" TEXT NOT NULL,
    "projectId" TEXT,
    "baseCommit" TEXT,
    "expectation" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "faults" TEXT NOT NULL,
    "cause" "RegressionCause" NOT NULL,
    "reason" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "proposalId" TEXT,
    "scripted" BOOLEAN NOT NULL,
    "decidedBy" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "RegressionCheck_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Occurrence" (
    "checkId" TEXT NOT NULL,
    "runId" TEXT NOT NULL,

    CONSTRAINT "Occurrence_pkey" PRIMARY KEY ("checkId","runId")
);

-- CreateTable
CREATE TABLE "Backtest" (
    "id" TEXT NOT NULL,
    "agentId" TEXT NOT NULL,
    "releaseId" TEXT NOT NULL,
    "revision" TEXT NOT NULL,
    "maxCostMicros" BIGINT NOT NULL,
    "startedById" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Backtest_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Replay" (
    "id" TEXT NOT NULL,
    "checkId" TEXT,
    "backtestId" TEXT,
    "revision" TEXT NOT NULL,
    "sourceRunId" TEXT NOT NULL,
    "runId" TEXT,
    "expectation" TEXT NOT NULL,
    "verdict" "ReplayVerdict",
    "findings" TEXT NOT NULL DEFAULT '[]',
    "reason" TEXT,

    CONSTRAINT "Replay_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Webhook" (
    "id" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "events" TEXT,
    "secret" TEXT NOT NULL,
    "allowPrivateHost" BOOLEAN NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Webhook_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Delivery" (
    "id" TEXT NOT NULL,
    "webhookId" TEXT NOT NULL,
    "messageId" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "body" TEXT NOT NULL,
    "status" "DeliveryStatus" NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 0,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "result" TEXT,
    "nextAt" TIMESTAMP(3),
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Delivery_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Recipient" (
    "id" TEXT NOT NULL,
    "userId" TEXT,
    "name" TEXT NOT NULL,
    "address" TEXT NOT NULL,
    "fingerprint" TEXT NOT NULL,
    "told" TEXT NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 0,
    "quietUntil" TIMESTAMP(3),
    "error" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Recipient_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "Event_createdAt_stream_seq_idx" ON "Event"("createdAt", "stream", "seq") WHERE ("via" IS NOT NULL);

-- CreateIndex
CREATE INDEX "Event_actorId_createdAt_stream_seq_idx" ON "Event"("actorId", "createdAt", "stream", "seq") WHERE ("via" IS NOT NULL);

-- CreateIndex
CREATE INDEX "Event_via_createdAt_stream_seq_idx" ON "Event"("via", "createdAt", "stream", "seq") WHERE ("via" IS NOT NULL);

-- CreateIndex
CREATE INDEX "Event_type_createdAt_stream_seq_idx" ON "Event"("type", "createdAt", "stream", "seq") WHERE ("via" IS NOT NULL);

-- CreateIndex
CREATE INDEX "Event_stream_createdAt_seq_idx" ON "Event"("stream", "createdAt", "seq") WHERE ("via" IS NOT NULL);

-- CreateIndex
CREATE UNIQUE INDEX "User_email_key" ON "User"("email");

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
CREATE UNIQUE INDEX "ApiToken_hash_key" ON "ApiToken"("hash");

-- CreateIndex
CREATE INDEX "ApiToken_userId_id_idx" ON "ApiToken"("userId", "id");

-- CreateIndex
CREATE INDEX "IdempotencyKey_createdAt_idx" ON "IdempotencyKey"("createdAt");

-- CreateIndex
CREATE INDEX "Reservation_runId_idx" ON "Reservation"("runId");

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
CREATE INDEX "Run_unitId_id_idx" ON "Run"("unitId", "id");

-- CreateIndex
CREATE INDEX "Run_goalId_id_idx" ON "Run"("goalId", "id");

-- CreateIndex
CREATE INDEX "Run_agentId_id_idx" ON "Run"("agentId", "id");

-- CreateIndex
CREATE INDEX "Run_releaseId_id_idx" ON "Run"("releaseId", "id");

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
CREATE INDEX "Unit_rivalOf_idx" ON "Unit"("rivalOf");

-- CreateIndex
CREATE INDEX "Unit_status_id_idx" ON "Unit"("status", "id");

-- CreateIndex
CREATE INDEX "Dependency_dependsOnId_idx" ON "Dependency"("dependsOnId");

-- CreateIndex
CREATE INDEX "Signal_goalId_id_idx" ON "Signal"("goalId", "id");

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

-- AddForeignKey
ALTER TABLE "Session" ADD CONSTRAINT "Session_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Identity" ADD CONSTRAINT "Identity_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ApiToken" ADD CONSTRAINT "ApiToken_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "HarnessGrant" ADD CONSTRAINT "HarnessGrant_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "Agent"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AgentRevision" ADD CONSTRAINT "AgentRevision_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "Agent"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "McpTool" ADD CONSTRAINT "McpTool_serverId_fkey" FOREIGN KEY ("serverId") REFERENCES "McpServer"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ToolWrite" ADD CONSTRAINT "ToolWrite_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Step" ADD CONSTRAINT "Step_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Attestation" ADD CONSTRAINT "Attestation_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Proof"("runId") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Attestation" ADD CONSTRAINT "Attestation_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "PullRequest" ADD CONSTRAINT "PullRequest_goalId_fkey" FOREIGN KEY ("goalId") REFERENCES "Goal"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "PassedCheck" ADD CONSTRAINT "PassedCheck_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Conflict" ADD CONSTRAINT "Conflict_proposalId_fkey" FOREIGN KEY ("proposalId") REFERENCES "Proposal"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Review" ADD CONSTRAINT "Review_proposalId_fkey" FOREIGN KEY ("proposalId") REFERENCES "Proposal"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Goal" ADD CONSTRAINT "Goal_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Goal" ADD CONSTRAINT "Goal_ownerId_fkey" FOREIGN KEY ("ownerId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Unit" ADD CONSTRAINT "Unit_goalId_fkey" FOREIGN KEY ("goalId") REFERENCES "Goal"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Dependency" ADD CONSTRAINT "Dependency_unitId_fkey" FOREIGN KEY ("unitId") REFERENCES "Unit"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Dependency" ADD CONSTRAINT "Dependency_dependsOnId_fkey" FOREIGN KEY ("dependsOnId") REFERENCES "Unit"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Signal" ADD CONSTRAINT "Signal_goalId_fkey" FOREIGN KEY ("goalId") REFERENCES "Goal"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ChangeStep" ADD CONSTRAINT "ChangeStep_changeId_fkey" FOREIGN KEY ("changeId") REFERENCES "Change"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Preview" ADD CONSTRAINT "Preview_changeId_fkey" FOREIGN KEY ("changeId") REFERENCES "Change"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Receipt" ADD CONSTRAINT "Receipt_changeId_fkey" FOREIGN KEY ("changeId") REFERENCES "Change"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Release" ADD CONSTRAINT "Release_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "Agent"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "AcceptedRun" ADD CONSTRAINT "AcceptedRun_releaseId_fkey" FOREIGN KEY ("releaseId") REFERENCES "Release"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "RegressionCheck" ADD CONSTRAINT "RegressionCheck_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "Agent"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "RegressionCheck" ADD CONSTRAINT "RegressionCheck_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Occurrence" ADD CONSTRAINT "Occurrence_checkId_fkey" FOREIGN KEY ("checkId") REFERENCES "RegressionCheck"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Backtest" ADD CONSTRAINT "Backtest_agentId_fkey" FOREIGN KEY ("agentId") REFERENCES "Agent"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Replay" ADD CONSTRAINT "Replay_checkId_fkey" FOREIGN KEY ("checkId") REFERENCES "RegressionCheck"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Replay" ADD CONSTRAINT "Replay_backtestId_fkey" FOREIGN KEY ("backtestId") REFERENCES "Backtest"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Delivery" ADD CONSTRAINT "Delivery_webhookId_fkey" FOREIGN KEY ("webhookId") REFERENCES "Webhook"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Recipient" ADD CONSTRAINT "Recipient_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;
