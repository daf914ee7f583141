"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { allAgents } from "@/components/api/lists";
import { ModelInput, ProviderSelect } from "@/components/providers/model-picker";
import { AgentSelect } from "@/components/teams/agent-select";
import { Field } from "@/components/ui/field";
import type { Variation } from "@/lib/goals/experiment";

/** Leaves out what was left empty, so that the fork keeps its agent's own. */
export function tidyFork({ agent_id, llm, constraint }: Variation): Variation {
  return {
    agent_id: agent_id || undefined,
    llm: llm?.model.trim() ? llm : undefined,
    constraint: constraint?.trim() || undefined,
  };
}

type StaffFieldsProps = {
  fork: Variation;
  onChange: (fork: Variation) => void;
  /** Who does the work when the fork names nobody. */
  usual: Variation;
};

/** Who works on a fork, and with which model. Another model needs no other agent. */
export function StaffFields({ fork, onChange, usual }: StaffFieldsProps): ReactNode {
  const agentId = fork.agent_id || usual.agent_id;
  const agent = useQuery(allAgents).data?.find(({ id }) => id === agentId);
  const own = agent?.llm && { ...agent.llm, ...(agentId === usual.agent_id ? usual.llm : {}) };
  const provider = fork.llm?.provider ?? own?.provider ?? "";
  const model = fork.llm?.model ?? "";
  const isOwnProvider = provider === own?.provider;
  return (
    <div className="grid items-start gap-3 sm:grid-cols-3">
      <Field label="Agent">
        <AgentSelect
          required={!usual.agent_id}
          blank={usual.agent_id ? `${usual.agent_id} (default)` : "Choose an agent"}
          value={fork.agent_id ?? ""}
          onChange={(event) => onChange({ ...fork, agent_id: event.target.value, llm: undefined })}
        />
      </Field>
      {own && (
        <>
          <Field label="Provider">
            <ProviderSelect
              value={provider}
              onChange={(event) => onChange({ ...fork, llm: { provider: event.target.value, model: "" } })}
            />
          </Field>
          <Field label="Model">
            <ModelInput
              provider={provider}
              required={!isOwnProvider}
              {...(isOwnProvider ? { placeholder: own.model } : {})}
              value={model}
              onChange={(event) => onChange({ ...fork, llm: { ...fork.llm, provider, model: event.target.value } })}
            />
          </Field>
        </>
      )}
    </div>
  );
}
