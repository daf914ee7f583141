"use client";

import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { allPeople } from "@/components/api/lists";
import { Field, Select } from "@/components/ui/field";
import { Query } from "@/components/ui/query";
import { can, type Permission } from "@/lib/access/roles";

type PersonSelectProps = {
  label: string;
  /** Only those who hold it are offered. */
  permission: Permission;
  initial: string | undefined;
  /** What choosing nobody means, where that is allowed. */
  nobody?: string;
};

/** The field `user_id`. */
export function PersonSelect({ label, permission, initial, nobody }: PersonSelectProps): ReactNode {
  const people = useQuery(allPeople);
  return (
    <Query of={people}>
      {(items) => (
        <Field label={label}>
          <Select name="user_id" defaultValue={initial}>
            {nobody && <option value="">{nobody}</option>}
            {items
              .filter(({ roles }) => can(roles, permission))
              .map(({ id, name }) => (
                <option key={id} value={id}>
                  {name}
                </option>
              ))}
          </Select>
        </Field>
      )}
    </Query>
  );
}
