import { expect, it } from "vitest";
import { flagFiles } from "./flags";

const settings = {
  protected_paths: ["deploy/", "*.pem", "/infra/**/*.tf"],
  test_command: "sh ./scripts/check.sh && true",
};

it.each([
  [{ path: "src/index.ts" }, []],
  [{ path: "deploy/prod.yml" }, ["protected_path"]],
  [{ path: "deploy/.hidden/line\nbreak" }, ["protected_path"]],
  [{ path: "Deploy/prod.yml" }, ["protected_path"]],
  [{ path: "deployment.md" }, []],
  [{ path: "certs/site.pem" }, ["protected_path"]],
  [{ path: "infra/net/main.tf" }, ["protected_path"]],
  [{ path: "free.yml", old_path: "deploy/prod.yml", status: "renamed" }, ["protected_path"]],
  [{ path: "src/sum.test.ts" }, []],
  [{ path: "src/sum.test.ts", status: "deleted" }, ["deleted_test"]],
  [{ path: "pkg/sum_test.go", status: "deleted" }, ["deleted_test"]],
  [{ path: "src/sum.off", old_path: "src/sum.test.ts", status: "renamed" }, ["deleted_test"]],
  [{ path: "tests/b.py", old_path: "tests/a.py", status: "renamed" }, []],
  [{ path: "scripts/check.sh" }, ["check_script"]],
  [{ path: ".github/workflows/ci.yml" }, ["check_script"]],
])("%j is flagged as %j", (file, kinds) => {
  expect(flagFiles([{ status: "modified", old_path: null, ...file }], settings).map((flag) => flag.kind)).toEqual(
    kinds,
  );
});
