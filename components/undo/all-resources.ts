import { queryOptions } from "@tanstack/react-query";
import { api, client } from "@/components/api/client";
import { everyItem } from "@/components/api/paging";

export const allResources = queryOptions({
  queryKey: [...api.resources.list.key(), "all"],
  queryFn: () => everyItem(client.resources.list),
});
