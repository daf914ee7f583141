-- CreateEnum
CREATE TYPE "SpanUnit" AS ENUM ('day', 'month');

-- CreateTable
CREATE TABLE "SpanTotals" (
    "since" TEXT NOT NULL,
    "before" TEXT NOT NULL,
    "unit" "SpanUnit" NOT NULL,
    "claim" TEXT NOT NULL,
    "totals" TEXT,

    CONSTRAINT "SpanTotals_pkey" PRIMARY KEY ("before","unit")
);

-- A change deletes the totals of the spans in which its record was made. The last 26 characters of an id begin with that time.
CREATE FUNCTION drop_own_totals() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE made text := right(coalesce(NEW."id", OLD."id"), 26);
BEGIN
  DELETE FROM "SpanTotals" WHERE "before" > made AND "since" <= made;
  RETURN NULL;
END $$;
CREATE TRIGGER "Run_changed" AFTER INSERT OR UPDATE OF "failure", "scripted" ON "Run"
  FOR EACH ROW EXECUTE FUNCTION drop_own_totals();
CREATE TRIGGER "Ledger_changed" AFTER INSERT OR UPDATE OF "spentMicros", "unknownCalls" ON "Ledger"
  FOR EACH ROW WHEN (NEW."id" LIKE 'run:%') EXECUTE FUNCTION drop_own_totals();
CREATE TRIGGER "Question_changed" AFTER INSERT OR UPDATE OR DELETE ON "Question"
  FOR EACH ROW EXECUTE FUNCTION drop_own_totals();
CREATE TRIGGER "Proposal_updated" AFTER UPDATE ON "Proposal"
  FOR EACH ROW EXECUTE FUNCTION drop_own_totals();

CREATE FUNCTION drop_proposal_totals() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE made text := right(NEW."proposalId", 26);
BEGIN
  DELETE FROM "SpanTotals" WHERE "before" > made AND "since" <= made;
  RETURN NULL;
END $$;
CREATE TRIGGER "Review_inserted" AFTER INSERT ON "Review"
  FOR EACH ROW EXECUTE FUNCTION drop_proposal_totals();

-- A proposal that comes or goes also decides whether a later one is its unit's first.
CREATE FUNCTION drop_unit_totals() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
  made text := right(coalesce(NEW."id", OLD."id"), 26);
  latest text := (SELECT right(max("id"), 26) FROM "Proposal" WHERE "unitId" = coalesce(NEW."unitId", OLD."unitId"));
BEGIN
  DELETE FROM "SpanTotals" WHERE "before" > made AND "since" <= greatest(made, latest);
  RETURN NULL;
END $$;
CREATE TRIGGER "Proposal_came_or_went" AFTER INSERT OR DELETE ON "Proposal"
  FOR EACH ROW EXECUTE FUNCTION drop_unit_totals();
