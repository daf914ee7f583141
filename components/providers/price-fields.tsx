"use client";

import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { Field, Input } from "@/components/ui/field";
import { numberIn, textIn } from "@/components/ui/form-data";
import type { StatedPrice, StatedPrices } from "@/lib/models/schema";
import { ModelInput } from "./model-picker";

const rates = [
  { name: "input_per_mtok", label: "Input", required: true },
  { name: "output_per_mtok", label: "Output", required: true },
  { name: "cache_read_per_mtok", label: "Cache read", required: false },
  { name: "cache_write_per_mtok", label: "Cache write", required: false },
] as const;

type PriceRow = { key: number; model?: string; price?: StatedPrice };

export function pricesIn(data: FormData): StatedPrices {
  const entries = data.getAll("price").map((row): [string, StatedPrice] => [
    textIn(data, `${row}.model`) ?? "",
    {
      input_per_mtok: Number(data.get(`${row}.input_per_mtok`)),
      output_per_mtok: Number(data.get(`${row}.output_per_mtok`)),
      cache_read_per_mtok: numberIn(data, `${row}.cache_read_per_mtok`),
      cache_write_per_mtok: numberIn(data, `${row}.cache_write_per_mtok`),
    },
  ]);
  return Object.fromEntries(entries);
}

export function PriceFields({ provider, prices }: { provider: string; prices: StatedPrices }): ReactNode {
  const [rows, setRows] = useState<PriceRow[]>(
    Object.entries(prices).map(([model, price], key) => ({ key, model, price })),
  );
  return (
    <>
      <p className="text-muted">
        In dollars per million tokens. Reins knows most hosted models' prices, and one set here wins. A cost ceiling
        needs a price: give 0 for a free model.
      </p>
      {rows.map(({ key, model, price }, index) => (
        <fieldset
          key={key}
          aria-label={`Price ${index + 1}`}
          className="grid min-w-0 grid-cols-2 gap-3 border-t pt-3 sm:grid-cols-4"
        >
          <input type="hidden" name="price" value={key} />
          <Field label="Model" className="col-span-full">
            <div className="flex items-center gap-2">
              <ModelInput name={`${key}.model`} provider={provider} defaultValue={model} required />
              <Button
                variant="ghost"
                size="icon"
                aria-label="Remove this price"
                onClick={() => setRows(rows.toSpliced(index, 1))}
              >
                <X />
              </Button>
            </div>
          </Field>
          {rates.map(({ name, label, required }) => (
            <Field key={name} label={label}>
              <Input
                name={`${key}.${name}`}
                type="number"
                min={0}
                step="any"
                defaultValue={price?.[name]}
                required={required}
              />
            </Field>
          ))}
        </fieldset>
      ))}
      <Button className="self-start" onClick={() => setRows([...rows, { key: (rows.at(-1)?.key ?? 0) + 1 }])}>
        <Plus />
        Add a price
      </Button>
    </>
  );
}
