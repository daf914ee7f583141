import { queryOptions } from "@tanstack/react-query";
import { api, client } from "@/components/api/client";
import { readPages } from "@/lib/base/read-pages";

export const allResources = queryOptions({
  queryKey: [...api.resources.list.key(), "all"],
  queryFn: () => readPages(client.resources.list),
});
