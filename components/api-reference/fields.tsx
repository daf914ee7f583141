import type { ReactNode } from "react";
import { Disclosure } from "@/components/ui/disclosure";
import type { Shape } from "./document";
import { formsOf, type ShownField, typeOf } from "./shapes";

/** In an answer nearly every field is required, so only an input says which are. */
type FieldsProps = { shape: Shape; isInput: boolean };

function FieldLine({ field: { name, shape, required }, isInput }: { field: ShownField; isInput: boolean }): ReactNode {
  return (
    <li className="space-y-0.5 py-2">
      <div className="flex flex-wrap items-baseline gap-x-2">
        <span className="font-medium font-mono">{name}</span>
        <span className="wrap-anywhere min-w-0 font-mono text-muted text-xs">{typeOf(shape)}</span>
        {isInput && required && <span className="font-medium text-xs">required</span>}
        {shape.default !== undefined && (
          <span className="text-muted text-xs">default {JSON.stringify(shape.default)}</span>
        )}
      </div>
      {shape.description && <p className="text-muted">{shape.description}</p>}
      {formsOf(shape).length > 0 && (
        <Disclosure summary={`Fields of ${name}`}>
          <div className="border-l pl-4">
            <Fields shape={shape} isInput={isInput} />
          </div>
        </Disclosure>
      )}
    </li>
  );
}

export function Fields({ shape, isInput }: FieldsProps): ReactNode {
  return formsOf(shape).map((fields) => (
    <ul key={JSON.stringify(fields)} className="divide-y [ul+&]:border-line-strong [ul+&]:border-t">
      {fields.map((field) => (
        <FieldLine key={field.name} field={field} isInput={isInput} />
      ))}
    </ul>
  ));
}
