import { config } from "zod/v4/core";

// Otherwise zod tries eval, and the browser reports that as a breach of the page's policy.
config({ jitless: true });
