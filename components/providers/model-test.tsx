"use client";

import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { api } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Field } from "@/components/ui/field";
import { Form, FormError } from "@/components/ui/form";
import { textIn } from "@/components/ui/form-data";
import { formatElapsed } from "@/components/ui/format-time";
import { ModelInput } from "./model-picker";

type ModelTestProps = { provider: string; onChosen?: (model: string) => void };

export function ModelTest({ provider, onChosen }: ModelTestProps): ReactNode {
  const test = useMutation(api.providers.test.mutationOptions({ meta: { inline: true } }));
  return (
    <Form onSubmit={(data) => test.mutate({ id: provider, model: textIn(data, "model") ?? "" })}>
      <Field label="Model" hint="The test makes one short call.">
        <div className="flex gap-2">
          <ModelInput name="model" provider={provider} onBlur={({ target }) => onChosen?.(target.value)} required />
          <Button type="submit" permission="providers.manage" pending={test.isPending}>
            Test
          </Button>
        </div>
      </Field>
      <FormError error={test.error} />
      {test.data && (
        <Callout
          tone={test.data.ok ? "ok" : "danger"}
          title={test.data.ok ? `It works (${formatElapsed(test.data.latency_ms)})` : "The test failed"}
        >
          {test.data.message}
        </Callout>
      )}
    </Form>
  );
}
