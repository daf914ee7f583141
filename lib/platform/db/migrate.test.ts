import path from "node:path";
import Database from "better-sqlite3";
import { expect, test } from "vitest";
import { scratchFolder } from "@/lib/testing/repository";
import { migrate } from "./migrate";

const FIRST = `
  CREATE TABLE parent (id PRIMARY KEY);
  CREATE TABLE child (parent REFERENCES parent ON DELETE CASCADE);
  INSERT INTO parent VALUES (1);
  INSERT INTO child VALUES (1);`;

function migrated(...steps) {
  const file = path.join(scratchFolder(), "test.db");
  migrate(file, steps);
  return file;
}

function column(file, sql) {
  const database = new Database(file);
  const values = database.prepare(sql).pluck().all();
  database.close();
  return values;
}

test("applies only the migrations that a database has not had", () => {
  const file = migrated(FIRST);
  migrate(file, [FIRST, "INSERT INTO parent VALUES (2)"]);
  migrate(file, [FIRST, "INSERT INTO parent VALUES (2)"]);
  expect(column(file, "SELECT id FROM parent")).toEqual([1, 2]);
});

test("keeps a copy of the database as it was before a migration", () => {
  const file = migrated(FIRST);
  migrate(file, [FIRST, "DELETE FROM parent"]);
  expect(column(path.join(file, "../backups/before-migration-2.db"), "SELECT id FROM parent")).toEqual([1]);
});

test("a failed upgrade leaves the database as it was", () => {
  const file = migrated(FIRST);
  expect(() => migrate(file, [FIRST, "INSERT INTO parent VALUES (2)", "NONSENSE"])).toThrow("syntax error");
  expect(column(file, "SELECT id FROM parent")).toEqual([1]);
  expect(column(file, "PRAGMA user_version")).toEqual([1]);
});

test("rebuilding a table keeps the rows that refer to it", () => {
  const file = migrated(FIRST);
  const rebuild = `
    CREATE TABLE new_parent (id PRIMARY KEY, name);
    INSERT INTO new_parent (id) SELECT id FROM parent;
    DROP TABLE parent;
    ALTER TABLE new_parent RENAME TO parent;`;
  migrate(file, [FIRST, rebuild]);
  expect(column(file, "SELECT parent FROM child")).toEqual([1]);
});

test("refuses a database from a newer version", () => {
  expect(() => migrate(migrated(FIRST, "SELECT 1"), [FIRST])).toThrow("newer version of Reins");
});
