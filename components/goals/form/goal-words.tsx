"use client";

import { type ReactNode, useState } from "react";
import { Field, Input, Textarea } from "@/components/ui/field";
import { textIn } from "@/components/ui/form-data";
import { Segmented } from "@/components/ui/segmented";
import { limits } from "@/lib/base/limits";
import type { GoalRequest, GoalView } from "@/lib/goals/schema";

type GoalWordsProps = {
  saved: GoalView | undefined;
  /** The GitHub repository whose issues it can start from, if there is one. */
  repository: string | undefined;
  onTyped: () => void;
};

const sources = [
  { value: "written", label: "Write it" },
  { value: "issue", label: "From an issue" },
];

export function wordsIn(data: FormData): Pick<GoalRequest, "title" | "objective" | "issue_url"> {
  return data.has("issue_url")
    ? { issue_url: textIn(data, "issue_url") }
    : { title: textIn(data, "title") ?? "", objective: textIn(data, "objective") ?? "" };
}

export function GoalWords({ saved, repository, onTyped }: GoalWordsProps): ReactNode {
  const [source, setSource] = useState("written");
  const hasChoice = !saved && repository !== undefined;
  const isFromIssue = hasChoice && source === "issue";
  return (
    <>
      {hasChoice && <Segmented label="Source of the goal" options={sources} value={source} onChange={setSource} />}
      {isFromIssue && (
        <Field label="Issue URL" hint={`An issue of ${repository}. Anyone may have written it, so read it first.`}>
          <Input mono name="issue_url" type="url" required />
        </Field>
      )}
      {/* Hidden and not removed, so that what was typed survives a look at the other source. */}
      <fieldset disabled={isFromIssue} hidden={isFromIssue} className="min-w-0 space-y-5">
        <Field label="Title">
          <Input name="title" required maxLength={limits.titleLength} defaultValue={saved?.title} autoComplete="off" />
        </Field>
        <Field label="Objective" hint="Say what should be true at the end, and how to tell. Every agent reads this.">
          <Textarea name="objective" required rows={4} defaultValue={saved?.objective} onInput={onTyped} />
        </Field>
      </fieldset>
    </>
  );
}
