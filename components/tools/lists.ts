import { queryOptions } from "@tanstack/react-query";
import { api, client } from "@/components/api/client";
import { readPages } from "@/lib/base/read-pages";

export const allServers = queryOptions({
  queryKey: [...api.mcpServers.list.key(), "all"],
  queryFn: () => readPages(client.mcpServers.list),
});

export const allMcpTools = queryOptions({
  queryKey: [...api.mcpTools.list.key(), "all"],
  queryFn: () => readPages(client.mcpTools.list),
});
