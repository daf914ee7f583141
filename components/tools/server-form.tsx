"use client";

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { client } from "@/components/api/client";
import { Button } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/disclosure";
import { Checkbox, Field, Input, Select, Textarea } from "@/components/ui/field";
import { FieldRow, Form, FormActions, FormError } from "@/components/ui/form";
import { linesIn, numberIn, textIn } from "@/components/ui/form-data";
import { defaults, limits } from "@/lib/base/limits";
import { SECOND_MS } from "@/lib/base/time-units";
import type { Endpoint, ServerInput, ServerView } from "@/lib/tools/mcp/schema";
import { joinCommand, readPairs, splitCommand } from "./server-text";

type Transport = Endpoint["transport"];

function SecretsField({ label, example, names = [] }: { label: string; example: string; names?: string[] }): ReactNode {
  const hint =
    names.length > 0
      ? `Stored: ${names.join(", ")}. Leave this empty to keep them, or give them all again.`
      : "One a line. They are stored encrypted, never shown again, and masked in all that agents see.";
  return (
    <>
      <Field label={label} hint={hint}>
        <Textarea mono name="secrets" rows={2} placeholder={example} />
      </Field>
      {names.length > 0 && <Checkbox name="forget_secrets" label="Remove the stored ones" />}
    </>
  );
}

function CommandFields({ saved }: { saved?: Extract<Endpoint, { transport: "stdio" }> }): ReactNode {
  const plain = Object.entries(saved?.plain_env ?? {}).map(([name, value]) => `${name}=${value}`);
  return (
    <>
      <Field label="Command" hint="It runs outside any sandbox, with PATH and only the variables that you give it.">
        <Textarea
          mono
          required
          name="command"
          rows={1}
          placeholder="npx -y @modelcontextprotocol/server-everything"
          defaultValue={joinCommand(saved?.command ?? [])}
        />
      </Field>
      <SecretsField label="Secret variables" example="API_TOKEN=…" names={saved?.secret_names} />
      <Disclosure summary="Other variables" open={plain.length > 0}>
        <Field label="Variables that are no secret" hint="One a line. They are shown here, and not masked.">
          <Textarea mono name="plain_env" rows={2} placeholder="LOG_LEVEL=warn" defaultValue={plain.join("\n")} />
        </Field>
      </Disclosure>
    </>
  );
}

function AddressFields({ saved }: { saved?: Extract<Endpoint, { transport: "http" }> }): ReactNode {
  return (
    <>
      <Field label="URL">
        <Input mono required name="url" type="url" placeholder="https://example.com/mcp" defaultValue={saved?.url} />
      </Field>
      <Checkbox
        name="allow_private_host"
        label="Allow a private address"
        hint="For a server on this machine or its network."
        defaultChecked={saved?.allow_private_host}
      />
      <SecretsField label="Headers" example="Authorization: Bearer …" names={saved?.secret_names} />
    </>
  );
}

function inputOf(data: FormData, transport: Transport): Omit<ServerInput, "id"> {
  const lines = linesIn(data, "secrets") ?? (data.has("forget_secrets") ? [] : undefined);
  const timeout_ms = Math.round((numberIn(data, "timeout") ?? 0) * SECOND_MS);
  if (transport === "http") {
    const address = { url: textIn(data, "url"), allow_private_host: data.has("allow_private_host") };
    return { ...address, headers: lines && readPairs(lines, ":"), timeout_ms };
  }
  return {
    command: splitCommand(textIn(data, "command") ?? ""),
    env: lines && readPairs(lines, "="),
    plain_env: readPairs(linesIn(data, "plain_env") ?? [], "="),
    timeout_ms,
  };
}

export function ServerForm({ saved, onDone }: { saved?: ServerView; onDone: () => void }): ReactNode {
  const endpoint = saved?.endpoint;
  const [transport, setTransport] = useState<Transport>(endpoint?.transport ?? "stdio");
  const save = useMutation({
    mutationFn: async (data: FormData) => {
      const input = { id: saved?.id ?? textIn(data, "id") ?? "", ...inputOf(data, transport) };
      return saved ? client.mcpServers.update(input) : client.mcpServers.create(input);
    },
    onSuccess: onDone,
    meta: { inline: true },
    gcTime: 0,
  });
  return (
    <Form onSubmit={save.mutate}>
      {!saved && (
        <FieldRow>
          <Field label="Server id" hint="Its tools are granted as id__tool.">
            <Input mono required name="id" placeholder="tracker" />
          </Field>
          <Field label="Transport">
            <Select
              value={transport}
              onChange={({ target }) => setTransport(target.value === "http" ? "http" : "stdio")}
            >
              <option value="stdio">A command (stdio)</option>
              <option value="http">An address (streamable HTTP)</option>
            </Select>
          </Field>
        </FieldRow>
      )}
      {transport === "stdio" ? (
        <CommandFields saved={endpoint?.transport === "stdio" ? endpoint : undefined} />
      ) : (
        <AddressFields saved={endpoint?.transport === "http" ? endpoint : undefined} />
      )}
      <Field label="Seconds to wait for a call" hint="A write that takes longer stops for a person.">
        <Input
          required
          name="timeout"
          type="number"
          step="any"
          min={0.001}
          max={limits.mcpCallMs / SECOND_MS}
          className="sm:max-w-32"
          defaultValue={(saved?.timeout_ms ?? defaults.mcpCallMs) / SECOND_MS}
        />
      </Field>
      <FormError error={save.error} />
      <FormActions>
        {save.isPending && <p className="text-muted">Asking the server for its tools…</p>}
        <Button type="submit" variant="primary" pending={save.isPending}>
          {saved ? "Save" : "Connect"}
        </Button>
      </FormActions>
    </Form>
  );
}
