"use client";

import clsx from "clsx";
import { type ReactNode, useState } from "react";
import { Segmented } from "@/components/ui/segmented";
import { useWide } from "@/components/ui/use-wide";
import type { Texts } from "./hunks";
import { ResultPane } from "./result-pane";
import { type Spot, type Version, VersionPane } from "./version-pane";

const versions = [
  { value: "branch", label: "Branch", hint: "what is there now", swatch: "bg-accent" },
  { value: "base", label: "Base", hint: "where both began", swatch: "bg-muted" },
  { value: "proposal", label: "Proposal", hint: "what was to land", swatch: "bg-ok" },
] as const;

function Versions({ texts, spot }: { texts: Texts; spot: Spot }): ReactNode {
  const wide = useWide("lg");
  const [shown, setShown] = useState<Version>("branch");
  return (
    <div className="space-y-2">
      {!wide && <Segmented label="Version to show" options={versions} value={shown} onChange={setShown} />}
      <div className="grid auto-cols-fr grid-flow-col divide-x overflow-hidden rounded-lg border">
        {versions
          .filter(({ value }) => wide || value === shown)
          .map(({ value, label, hint, swatch }) => (
            <div key={value} className="min-w-0">
              <h3 className="flex h-9 items-center gap-2 border-b bg-subtle px-3">
                <span className={clsx("size-2 rounded-full", swatch)} />
                <span className="font-medium">{label}</span>
                <span className="text-muted">{hint}</span>
              </h3>
              <div className="h-52 outline-accent -outline-offset-1 has-focus-visible:outline-1">
                {texts[value] === null ? (
                  <p className="grid h-full place-items-center text-muted">It has no text at this path.</p>
                ) : (
                  <VersionPane version={value} label={label} texts={texts} spot={spot} />
                )}
              </div>
            </div>
          ))}
      </div>
    </div>
  );
}

type ThreeWayEditorProps = {
  texts: Texts;
  text: string;
  onChange: (text: string) => void;
  /** Shown in place of the result, when that is not a person's own text. */
  children: ReactNode;
};

/** It is large, so load it with `next/dynamic`. */
export default function ThreeWayEditor({ texts, text, onChange, children }: ThreeWayEditorProps): ReactNode {
  const [spot, setSpot] = useState<Spot>({ text, line: 1 });
  return (
    <div className="flex flex-col gap-3 max-lg:flex-col-reverse">
      <Versions texts={texts} spot={spot} />
      {children || <ResultPane texts={texts} text={text} onChange={onChange} onMove={setSpot} />}
    </div>
  );
}
