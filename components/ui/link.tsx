import NextLink from "next/link";
import type { ComponentProps, ReactNode } from "react";

/** Every page is rendered for its request, so fetching one ahead of the press costs the server and saves nothing. */
export function Link(props: Omit<ComponentProps<typeof NextLink>, "prefetch">): ReactNode {
  return <NextLink {...props} prefetch={false} />;
}
