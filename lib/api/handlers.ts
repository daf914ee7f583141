import { restAdapter } from "./rest";
import { router } from "./router";
import { rpcAdapter } from "./rpc";

export const handleRest = restAdapter(router);
export const handleRpc = rpcAdapter(router);
