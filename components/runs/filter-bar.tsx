"use client";

import { useQuery } from "@tanstack/react-query";
import { Search, X } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useState } from "react";
import { allAgents } from "@/components/api/lists";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/field";
import { Segmented } from "@/components/ui/segmented";
import { statuses } from "@/components/ui/statuses";
import { UrlSelect } from "@/components/ui/url-select";
import { useUrlChoice, useUrlState } from "@/components/ui/use-url-state";
import { limits } from "@/lib/base/limits";
import { outcome } from "@/lib/proofs/schema";
import { VERIFICATIONS } from "./use-proof-filter";

const TYPING_PAUSE_MS = 200;

function SearchBox(): ReactNode {
  const [query, setQuery] = useUrlState("q");
  const [typed, setTyped] = useState<string | null>(null);
  const search = useEffectEvent(setQuery);
  useEffect(() => {
    const timer = typed === null ? undefined : setTimeout(() => search(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  if (typed === query) {
    setTyped(null);
  }
  return (
    <div className="relative min-w-0 grow basis-80">
      <Search className="pointer-events-none absolute inset-y-0 left-2.5 my-auto size-3.5 text-muted" />
      <Input
        type="search"
        aria-label="Search proofs"
        placeholder="Search, or paste a commit hash"
        maxLength={limits.titleLength}
        value={typed ?? query}
        onChange={(event) => setTyped(event.target.value)}
        className="pl-8"
      />
    </div>
  );
}

export function FilterBar(): ReactNode {
  const agents = useQuery(allAgents).data ?? [];
  const [verification, setVerification] = useUrlChoice("verification", VERIFICATIONS);
  const [goalId, setGoalId] = useUrlState("goal_id");
  return (
    <search className="flex flex-wrap items-center gap-2">
      <SearchBox />
      <Segmented
        label="Verification"
        options={VERIFICATIONS.map((value) => ({ value, label: value ? statuses.verification[value].label : "All" }))}
        value={verification}
        onChange={setVerification}
        className="max-md:w-full"
      />
      <UrlSelect param="agent_id" label="Agent" any="Agent" options={agents.map(({ id }) => [id, id])} />
      <UrlSelect
        param="outcome"
        label="Outcome"
        any="Outcome"
        options={outcome.options.map((value) => [value, statuses.run[value].label])}
      />
      <UrlSelect
        param="simulation"
        label="Kind"
        any="Kind"
        options={[
          ["false", "No simulations"],
          ["true", "Simulations"],
        ]}
      />
      {goalId && (
        <Button aria-label="One goal only. Show all goals" onClick={() => setGoalId("")}>
          One goal only
          <X />
        </Button>
      )}
    </search>
  );
}
