-- CreateTable
CREATE TABLE "SpanTotals" (
    "since" TEXT NOT NULL,
    "before" TEXT NOT NULL,
    "unit" TEXT NOT NULL,
    "claim" TEXT NOT NULL,
    "totals" TEXT,

    PRIMARY KEY ("before", "unit")
);

-- A change deletes the totals of the spans in which its record was made. The last 26 characters of an id begin with that time.
CREATE TRIGGER "Run_inserted" AFTER INSERT ON "Run" BEGIN
  DELETE FROM "SpanTotals" WHERE "before" > substr(NEW."id", -26) AND "since" <= substr(NEW."id", -26);
END;
CREATE TRIGGER "Run_updated" AFTER UPDATE OF "failure", "scripted" ON "Run" BEGIN
  DELETE FROM "SpanTotals" WHERE "before" > substr(NEW."id", -26) AND "since" <= substr(NEW."id", -26);
END;
CREATE TRIGGER "Ledger_inserted" AFTER INSERT ON "Ledger" WHEN NEW."id" GLOB 'run:*' BEGIN
  DELETE FROM "SpanTotals" WHERE "before" > substr(NEW."id", -26) AND "since" <= substr(NEW."id", -26);
END;
CREATE TRIGGER "Ledger_updated" AFTER UPDATE OF "spentMicros", "unknownCalls" ON "Ledger" WHEN NEW."id" GLOB 'run:*' BEGIN
  DELETE FROM "SpanTotals" WHERE "before" > substr(NEW."id", -26) AND "since" <= substr(NEW."id", -26);
END;
CREATE TRIGGER "Question_inserted" AFTER INSERT ON "Question" BEGIN
  DELETE FROM "SpanTotals" WHERE "before" > substr(NEW."id", -26) AND "since" <= substr(NEW."id", -26);
END;
CREATE TRIGGER "Question_updated" AFTER UPDATE ON "Question" BEGIN
  DELETE FROM "SpanTotals" WHERE "before" > substr(NEW."id", -26) AND "since" <= substr(NEW."id", -26);
END;
CREATE TRIGGER "Question_deleted" AFTER DELETE ON "Question" BEGIN
  DELETE FROM "SpanTotals" WHERE "before" > substr(OLD."id", -26) AND "since" <= substr(OLD."id", -26);
END;
CREATE TRIGGER "Review_inserted" AFTER INSERT ON "Review" BEGIN
  DELETE FROM "SpanTotals" WHERE "before" > substr(NEW."proposalId", -26) AND "since" <= substr(NEW."proposalId", -26);
END;
CREATE TRIGGER "Proposal_updated" AFTER UPDATE ON "Proposal" BEGIN
  DELETE FROM "SpanTotals" WHERE "before" > substr(NEW."id", -26) AND "since" <= substr(NEW."id", -26);
END;

-- A proposal that comes or goes also decides whether a later one is its unit's first.
CREATE TRIGGER "Proposal_inserted" AFTER INSERT ON "Proposal" BEGIN
  DELETE FROM "SpanTotals" WHERE "before" > substr(NEW."id", -26)
    AND "since" <= (SELECT substr(max("id"), -26) FROM "Proposal" WHERE "unitId" = NEW."unitId");
END;
CREATE TRIGGER "Proposal_deleted" BEFORE DELETE ON "Proposal" BEGIN
  DELETE FROM "SpanTotals" WHERE "before" > substr(OLD."id", -26)
    AND "since" <= (SELECT substr(max("id"), -26) FROM "Proposal" WHERE "unitId" = OLD."unitId");
END;

-- It starts empty, and lib/platform/db/proof-text.ts fills it in the background.
CREATE VIRTUAL TABLE "ProofText" USING fts5("text", content='', detail=none, tokenize='trigram');
