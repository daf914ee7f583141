/** Names the PostgreSQL database that a data folder belongs to. It lies among the git stores, and goes where they go. */
export const STORE_MARKER = "projects/.store-id";
