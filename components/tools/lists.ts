import { queryOptions } from "@tanstack/react-query";
import { api, client } from "@/components/api/client";
import { everyItem } from "@/components/api/paging";
import { limits } from "@/lib/base/limits";

export const allServers = queryOptions({
  queryKey: [...api.mcpServers.list.key(), "all"],
  queryFn: () => everyItem(client.mcpServers.list),
});

export const allMcpTools = queryOptions({
  queryKey: [...api.mcpTools.list.key(), "all"],
  queryFn: () => everyItem((page) => client.mcpTools.list({ ...page, limit: limits.pageSize })),
});
