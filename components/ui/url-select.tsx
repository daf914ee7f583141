"use client";

import type { ReactNode } from "react";
import { Select } from "./field";
import { useUrlState } from "./use-url-state";

type UrlSelectProps = { param: string; label: string; any: string; options: [value: string, label: string][] };

/** A filter that is kept in the address. A value there that is not among the options shows as itself. */
export function UrlSelect({ param, label, any, options }: UrlSelectProps): ReactNode {
  const [value, setValue] = useUrlState(param);
  const isListed = value === "" || options.some(([one]) => one === value);
  return (
    <Select
      aria-label={label}
      value={value}
      onChange={(event) => setValue(event.target.value)}
      className="max-md:grow max-md:basis-24 max-md:*:first:pr-6! md:w-36"
    >
      <option value="">{any}</option>
      {!isListed && <option>{value}</option>}
      {options.map(([one, name]) => (
        <option key={one} value={one}>
          {name}
        </option>
      ))}
    </Select>
  );
}
