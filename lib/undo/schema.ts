import { z } from "zod";
import { closedObject } from "@/lib/base/closed-object";
import { slug } from "@/lib/base/ids";
import { formatBytes, limits } from "@/lib/base/limits";
import { pageQuery } from "@/lib/base/pages";
import { byteLength, title } from "@/lib/base/text";
import { ChangeAction, ChangeStatus, ChangeStepStatus, ResourceKind } from "@/prisma/generated/enums";

export const resourceKind = z.enum(ResourceKind);
export const changeStatus = z.enum(ChangeStatus);
export const changeAction = z.enum(ChangeAction);

const address = z
  .url({ protocol: /^https?$/, error: "Give an http or https address", abort: true })
  .max(2000)
  .refine((url) => {
    const { username, password } = new URL(url);
    return username === "" && password === "";
  }, "Take the user and password out of the address, and give them as username and token")
  .refine((url) => !url.includes("#"), "Leave out the fragment, which no server sees");

const fieldName = z
  .string()
  .min(1, "Name the field")
  .max(limits.titleLength)
  .refine((name) => name !== "__proto__", "Choose a field with another name");

export const fieldNames = z
  .array(fieldName)
  .max(limits.fieldsPerResource, `Keep within the limit of ${limits.fieldsPerResource} fields`);

const editable = {
  fields: fieldNames.optional().describe("For a json_record: the top-level fields that may be read and written"),
  token: z
    .string()
    .max(8192)
    .regex(/^\P{Cc}+$/u, "Paste the credential alone, on one line, or leave it out")
    .nullish()
    .describe("Sent as a bearer token, or with username as a password. It is never shown again"),
  username: z
    .string()
    .max(limits.titleLength)
    .regex(/^[^:\p{Cc}]+$/u, "Give a name with no colon, or leave it out")
    .nullish(),
  allow_private_host: z.boolean().optional(),
};

export const newResource = z.strictObject({ id: slug, kind: resourceKind, url: address, ...editable });

/** A field that is left out stays as it is, and null clears one. The address is fixed, since changes name it. */
export const resourceChanges = z.strictObject({ id: z.string(), ...editable });

export const resourceView = z.object({
  id: z.string(),
  kind: resourceKind,
  url: z.string(),
  fields: fieldNames,
  username: z.string().nullable(),
  has_token: z.boolean(),
  allow_private_host: z.boolean(),
  sample: z.boolean().describe("The sample's document, which is kept in Reins's own database"),
  created_at: z.iso.datetime(),
});

const value = z.string().nullable().describe("A field's value as JSON text, or null if absent; or a document's text");

const field = z.string().nullable().describe("Null for a whole document");

export const resourceContent = z.object({ values: z.array(z.object({ field, value })) });

const newStep = closedObject({
  resource_id: z.string(),
  fields: z
    .union([z.record(z.string(), z.unknown()), z.string()], "Give an object of fields, or its JSON text")
    .optional()
    .describe("For a json_record: the new value of each field to set, as an object or as its JSON text"),
  remove: fieldNames.optional().describe("For a json_record: fields to take out. That differs from setting null"),
  text: z
    .string()
    .refine((text) => text.isWellFormed(), "Take out the unpaired surrogate, which UTF-8 cannot hold")
    .refine(
      (text) => byteLength(text) <= limits.resourceBytes,
      `Keep it within the resource limit of ${formatBytes(limits.resourceBytes)}`,
    )
    .optional()
    .describe("For a webdav_text: the whole new document"),
}).meta({ examples: [{ resource_id: "RESOURCE_ID", text: "TEXT" }] });

export const newChange = closedObject({
  title,
  steps: z
    .array(newStep)
    .min(1, "Give at least one step")
    .max(limits.stepsPerChange, `Keep within the limit of ${limits.stepsPerChange} steps`),
});

export const edit = z.object({ field, before: value, after: value });

/** The steps of one execution in their order, each with the version of its source that was shown. */
export const plan = z.array(z.object({ position: z.int(), etag: z.string(), mediaType: z.string().nullable() }));

export const match = z.enum(["before", "after", "neither"]);

export const receiptOutcome = z.enum([
  "written",
  "refused",
  "not_sent",
  "uncertain",
  "matches_before",
  "matches_after",
  "matches_neither",
  "abandoned",
]);

export const receiptView = z.object({
  id: z.string(),
  position: z.int().describe("Of the step"),
  action: changeAction,
  outcome: receiptOutcome,
  detail: z.string(),
  http_status: z.int().nullable(),
  etag_before: z.string().nullable(),
  etag_after: z.string().nullable(),
  confirmed_by: z.string(),
  created_at: z.iso.datetime(),
});

const stepSummary = z.object({
  position: z.int().describe("From 1"),
  resource_id: z.string(),
  url: z.string(),
  status: z.enum(ChangeStepStatus),
});

export const changeSummary = z.object({
  id: z.string(),
  title: z.string(),
  status: changeStatus,
  reason: z.string().nullable(),
  actions: z.array(changeAction).describe("What can be previewed now"),
  steps: z.array(stepSummary),
  prepared_by: z.string(),
  dismissed_by: z.string().nullable(),
  run_id: z.string().nullable(),
  goal_id: z.string().nullable(),
  scripted: z.boolean(),
  created_at: z.iso.datetime(),
});

export const changeView = changeSummary.extend({
  steps: z.array(stepSummary.extend({ edits: z.array(edit) })),
  receipts: z.array(receiptView),
  held_by: z.object({ id: z.string(), title: z.string(), status: changeStatus }).nullable(),
});

export const changeQuery = pageQuery.extend({ status: changeStatus.optional(), run_id: z.string().optional() });

export const reading = z.object({
  position: z.int(),
  resource_id: z.string(),
  matches: match,
  edits: z.array(edit.extend({ now: value })),
});

export const previewView = z.object({
  token: z.string(),
  action: changeAction,
  expires_at: z.iso.datetime(),
  steps: z.array(reading).describe("In the order of execution"),
});

export type NewResource = z.infer<typeof newResource>;
export type ResourceChanges = z.infer<typeof resourceChanges>;
export type ResourceView = z.infer<typeof resourceView>;
export type ResourceContent = z.infer<typeof resourceContent>;
export type NewStep = z.infer<typeof newStep>;
export type NewChange = z.infer<typeof newChange>;
export type Edit = z.infer<typeof edit>;
export type Plan = z.infer<typeof plan>;
export type Match = z.infer<typeof match>;
export type ReceiptOutcome = z.infer<typeof receiptOutcome>;
export type ReceiptView = z.infer<typeof receiptView>;
export type ChangeSummary = z.infer<typeof changeSummary>;
export type ChangeView = z.infer<typeof changeView>;
export type Reading = z.infer<typeof reading>;
export type PreviewView = z.infer<typeof previewView>;
