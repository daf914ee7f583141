import { queryOptions } from "@tanstack/react-query";
import { readPages } from "@/lib/base/read-pages";
import { api, client } from "./client";

export const allProviders = queryOptions({
  queryKey: [...api.providers.list.key(), "all"],
  queryFn: () => readPages(client.providers.list),
});

export const allProjects = queryOptions({
  queryKey: [...api.projects.list.key(), "all"],
  queryFn: () => readPages(client.projects.list),
});

export const allAgents = queryOptions({
  queryKey: [...api.agents.list.key(), "all"],
  queryFn: () => readPages(client.agents.list),
});

export const allPeople = queryOptions({
  queryKey: [...api.people.list.key(), "all"],
  queryFn: () => readPages(client.people.list),
});
