import type { ReactNode } from "react";
import { Checkbox } from "@/components/ui/field";
import { type Role, role } from "@/lib/access/roles";

export const roleWords: Record<Role, { label: string; does: string }> = {
  viewer: { label: "Viewer", does: "Reads, and changes nothing." },
  member: { label: "Member", does: "Creates and steers goals, and edits agents." },
  reviewer: { label: "Reviewer", does: "Decides proposals, conflicts, regression checks and outside changes." },
  release_manager: { label: "Release manager", does: "Promotes, freezes and rolls back." },
  admin: { label: "Admin", does: "Does everything, and manages people, providers, projects and tools." },
};

export function describeRoles(held: Role[]): string {
  return held.map((one) => roleWords[one].label).join(", ");
}

export function rolesIn(data: FormData): Role[] {
  return role.options.filter((one) => data.has(one));
}

export function RoleChoice({ offered = role.options, initial }: { offered?: Role[]; initial: Role[] }): ReactNode {
  return (
    <fieldset className="space-y-1.5">
      <legend className="font-medium">Roles</legend>
      {offered.map((one) => (
        <Checkbox
          key={one}
          name={one}
          label={roleWords[one].label}
          hint={roleWords[one].does}
          defaultChecked={initial.includes(one)}
        />
      ))}
    </fieldset>
  );
}
