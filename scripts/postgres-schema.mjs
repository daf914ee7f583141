/**
 * The one schema, as PostgreSQL gets it. A line that ends in "// SQLite only" is left out.
 * @param {string} schema
 * @returns {string}
 */
export function forPostgres(schema) {
  return schema.replace('provider = "sqlite"', 'provider = "postgresql"').replace(/^.*\/\/ SQLite only\n/gm, "");
}
