"use client";

import { useMutation, useQueryClient } from "@tanstack/react-query";
import { api, client } from "@/components/api/client";
import type { PreviewView, Reading } from "@/lib/undo/schema";

type Action = PreviewView["action"];

/** A refused preview comes with what the sources hold, where they can be read, to show what is in the way. */
type Attempt = { preview: PreviewView } | { refusal: unknown; readings: Reading[] };

export type Previewing = {
  preview?: PreviewView;
  readings: Reading[];
  error: unknown;
  opening?: Action;
  isConfirming: boolean;
  open(action: Action): void;
  confirm(): void;
  close(): void;
};

async function attempt(id: string, action: Action): Promise<Attempt> {
  try {
    return { preview: await client.changes.preview({ id, action }) };
  } catch (refusal) {
    const { steps } = await client.changes.compare({ id }).catch(() => ({ steps: [] }));
    return { refusal, readings: steps };
  }
}

/** The buttons are at the foot of the page, and what comes of them is at its head. */
function showTop(): void {
  window.scrollTo({ top: 0 });
}

export function usePreview(id: string): Previewing {
  const queries = useQueryClient();
  const look = useMutation({ mutationFn: (action: Action) => attempt(id, action), onSettled: showTop });
  const execute = useMutation(
    api.changes.execute.mutationOptions({
      onSuccess: (change) => queries.setQueryData(api.changes.get.queryKey({ input: { id } }), change),
      onSettled() {
        look.reset();
        showTop();
      },
      meta: { inline: true },
    }),
  );
  const preview = look.data && "preview" in look.data ? look.data.preview : undefined;
  const refused = look.data && "refusal" in look.data ? look.data : undefined;
  return {
    preview,
    readings: refused?.readings ?? [],
    error: refused?.refusal ?? execute.error,
    opening: look.isPending ? look.variables : undefined,
    isConfirming: execute.isPending,
    open(action) {
      execute.reset();
      look.mutate(action);
    },
    confirm: () => preview && execute.mutate({ id, token: preview.token }),
    close: look.reset,
  };
}
