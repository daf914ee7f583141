import { queryOptions } from "@tanstack/react-query";
import { api, client } from "./client";
import { everyItem } from "./paging";

export const allProviders = queryOptions({
  queryKey: [...api.providers.list.key(), "all"],
  queryFn: () => everyItem(client.providers.list),
});

export const allProjects = queryOptions({
  queryKey: [...api.projects.list.key(), "all"],
  queryFn: () => everyItem(client.projects.list),
});

export const allAgents = queryOptions({
  queryKey: [...api.agents.list.key(), "all"],
  queryFn: () => everyItem(client.agents.list),
});

export const allPeople = queryOptions({
  queryKey: [...api.people.list.key(), "all"],
  queryFn: () => everyItem(client.people.list),
});
