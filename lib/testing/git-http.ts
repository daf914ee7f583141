import { spawnSync } from "node:child_process";
import type { IncomingMessage, ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";

/** Answers a signed-in request with git's own HTTP backend. `route` starts at the folder `root`. */
export async function answerAsGit(
  root: string,
  route: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const [PATH_INFO, QUERY_STRING = ""] = route.split("?");
  const env = {
    PATH: process.env.PATH,
    GIT_HTTP_EXPORT_ALL: "1",
    GIT_PROJECT_ROOT: root,
    PATH_INFO,
    QUERY_STRING,
    REMOTE_USER: "someone",
    REQUEST_METHOD: request.method,
    CONTENT_TYPE: request.headers["content-type"],
    HTTP_CONTENT_ENCODING: request.headers["content-encoding"],
  };
  const { stdout } = spawnSync("git", ["http-backend"], { env, input: await buffer(request) });
  response.writeHead(200, { "content-type": /Content-Type: (.*)/.exec(stdout.toString())?.[1] });
  response.end(stdout.subarray(stdout.indexOf("\r\n\r\n") + 4));
}
