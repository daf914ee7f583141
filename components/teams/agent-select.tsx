"use client";

import { useQuery } from "@tanstack/react-query";
import type { ComponentProps, ReactNode } from "react";
import { allAgents } from "@/components/api/lists";
import { Select } from "@/components/ui/field";

type AgentSelectProps = ComponentProps<"select"> & { /** The label of the empty choice. */ blank: string };

export function AgentSelect({ blank, ...props }: AgentSelectProps): ReactNode {
  const agents = useQuery(allAgents).data ?? [];
  const names = new Map(agents.map(({ id, name, scripted }) => [id, scripted ? `${name} (scripted)` : name]));
  const given = String(props.value ?? props.defaultValue ?? "");
  // The given agent is an option before the list has loaded, or the choice would be lost.
  if (given !== "" && !names.has(given)) {
    names.set(given, given);
  }
  return (
    <Select {...props}>
      <option value="">{blank}</option>
      {[...names].map(([id, name]) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </Select>
  );
}
