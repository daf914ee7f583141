"use client";

import type { ReactNode } from "react";
import { client } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Confirm } from "@/components/ui/confirm";
import { textIn } from "@/components/ui/form-data";
import type { ReleaseView } from "@/lib/releases/schema";
import { GateFields } from "./requirements";

export function Promote({ release: { id, name, gates } }: { release: ReleaseView }): ReactNode {
  return (
    gates.promote && (
      <Confirm
        // Another release in its place closes the dialog, so none is promoted unseen.
        key={id}
        trigger={
          <Button size="sm" variant={gates.promote.open ? "primary" : "secondary"} permission="releases.manage">
            Promote
          </Button>
        }
        title={`Promote ${name}?`}
        description="It becomes the stable release, and serves until another is promoted or it is rolled back."
        action={`Promote ${name} to stable`}
        onConfirm={(data) => client.releases.promote({ id, override_reason: textIn(data, "override_reason") })}
      >
        <GateFields gate={gates.promote} />
      </Confirm>
    )
  );
}
