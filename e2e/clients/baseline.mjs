// Usage: node baseline.mjs BASELINE SDL...
// Prints the schema as the next baseline, unless it would break a client of BASELINE.
import { existsSync, readFileSync } from "node:fs";
import * as graphql from "graphql";

const [baseline, ...sources] = process.argv.slice(2);

function load(paths) {
  const document = graphql.parse(paths.map((path) => readFileSync(path, "utf8")).join("\n"));
  return graphql.buildASTSchema(graphql.visit(document, { enter: (node) => (node.description ? { ...node, description: undefined } : undefined) }));
}

const current = load(sources);
if (existsSync(baseline)) {
  const released = load([baseline]);
  const breaks = [
    ...graphql.findBreakingChanges(released, current),
    ...graphql.findDangerousChanges(released, current).filter(({ type }) => type === "ARG_DEFAULT_VALUE_CHANGE"),
  ];
  if (breaks.length > 0) {
    console.error(breaks.map(({ description }) => description).join("\n"));
    process.exit(1);
  }
}
console.log(graphql.printSchema(graphql.lexicographicSortSchema(current)));
