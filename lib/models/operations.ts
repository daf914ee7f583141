import { operation } from "@/lib/access/operation";
import { found } from "@/lib/base/errors";
import { byId } from "@/lib/base/ids";
import { pageOf, pageQuery, pageWindow, toPage } from "@/lib/base/pages";
import { db } from "@/lib/platform/db/connection";
import { fromJson } from "@/lib/platform/db/stored";
import type { Provider as ProviderRow } from "@/prisma/generated/client";
import { createProvider, removeProvider, updateProvider } from "./edit-provider";
import { listModels, tryModel } from "./probe-provider";
import { loadProvider } from "./provider";
import {
  modelId,
  modelList,
  newProvider,
  type ProviderView,
  providerChanges,
  providerTest,
  providerView,
  statedPrices,
} from "./schema";

function toView(row: ProviderRow): ProviderView {
  return {
    id: row.id,
    kind: row.kind,
    base_url: row.baseUrl,
    has_api_key: row.apiKey !== null,
    prices: fromJson(statedPrices, row.prices),
    scripted: row.kind === "scripted",
    wait_until: row.waitUntil && row.waitUntil > new Date() ? row.waitUntil.toISOString() : null,
    created_at: row.createdAt.toISOString(),
  };
}

export const providerOperations = {
  list: operation("read", { method: "GET", path: "/providers", summary: "List model providers" })
    .input(pageQuery)
    .output(pageOf(providerView))
    .handler(async ({ input }) => toPage(await db().provider.findMany(pageWindow(input, "asc", {})), input, toView)),

  get: operation("read", { method: "GET", path: "/providers/{id}", summary: "Get a provider" })
    .input(byId)
    .output(providerView)
    .handler(async ({ input: { id } }) =>
      toView(found(await db().provider.findUnique({ where: { id } }), "provider", id)),
    ),

  create: operation("providers.manage", {
    method: "POST",
    path: "/providers",
    summary: "Add a provider",
    successStatus: 201,
  })
    .input(newProvider)
    .output(providerView)
    .handler(async ({ context, input }) => toView(await createProvider(context.actor, input))),

  update: operation("providers.manage", {
    method: "PATCH",
    path: "/providers/{id}",
    summary: "Change a provider's address, key or prices",
  })
    .input(providerChanges)
    .output(providerView)
    .handler(async ({ context, input }) => toView(await updateProvider(context.actor, input))),

  remove: operation("providers.manage", {
    method: "DELETE",
    path: "/providers/{id}",
    summary: "Remove a provider that no agent uses",
  })
    .input(byId)
    .output(providerView)
    .handler(async ({ context, input }) => toView(await removeProvider(context.actor, input.id))),

  test: operation("providers.manage", {
    method: "POST",
    path: "/providers/{id}/test",
    summary: "Make one small call to a model",
  })
    .input(byId.extend({ model: modelId }))
    .output(providerTest)
    .handler(async ({ input }) => tryModel(await loadProvider(db(), input.id), input.model)),

  models: operation("providers.manage", {
    method: "GET",
    path: "/providers/{id}/models",
    summary: "List the models that a provider offers",
  })
    .input(byId)
    .output(modelList)
    .handler(async ({ input }) => listModels(await loadProvider(db(), input.id))),
};
