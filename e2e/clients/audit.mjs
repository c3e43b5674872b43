// Usage: node audit.mjs URL TOKEN
// Runs the GraphQL-over-HTTP audit, then introspects as stock tools do. Prints each failure and the score.
import { buildClientSchema, getIntrospectionQuery } from "graphql";
import { auditServer } from "graphql-http";

const [url, token] = process.argv.slice(2);
const fetchFn = (input, init = {}) =>
  fetch(input, { ...init, headers: { ...init.headers, authorization: `Bearer ${token}` } });

const results = await auditServer({ url, fetchFn });
const failures = results.filter((result) => result.status !== "ok");
for (const failure of failures) console.log(`${failure.name}: ${failure.reason}`);
console.log(`${results.length - failures.length} of ${results.length}`);

const query = getIntrospectionQuery({
  specifiedByUrl: true,
  directiveIsRepeatable: true,
  schemaDescription: true,
  inputValueDeprecation: true,
  oneOf: true,
});
const response = await fetchFn(url, {
  method: "POST",
  headers: { "content-type": "application/json" },
  body: JSON.stringify({ query }),
});
const { data, errors } = await response.json();
if (errors) throw new Error(`introspection failed: ${JSON.stringify(errors)}`);
buildClientSchema(data);

process.exitCode = failures.length === 0 ? 0 : 1;
