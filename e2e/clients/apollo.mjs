// Usage: node apollo.mjs URL TOKEN
// Sends a query twice with Apollo's persisted queries on, by POST and then by GET. Prints what each request held, and each result.
import { createHash } from "node:crypto";
import { ApolloClient, gql, HttpLink, InMemoryCache } from "@apollo/client";
import { PersistedQueryLink } from "@apollo/client/link/persisted-queries";

const [uri, token] = process.argv.slice(2);

function loggedFetch(url, options) {
  console.log(options.method, options.body?.includes('"query"') ? "query" : "hash");
  return fetch(url, options);
}

for (const useGETForHashedQueries of [false, true]) {
  const sha256 = (text) => createHash("sha256").update(text).digest("hex");
  const http = new HttpLink({ uri, fetch: loggedFetch, headers: { Authorization: `Bearer ${token}` } });
  const client = new ApolloClient({ cache: new InMemoryCache(), link: new PersistedQueryLink({ sha256, useGETForHashedQueries }).concat(http) });
  const send = async () => console.log((await client.query({ query: gql("{ __typename }"), fetchPolicy: "no-cache" })).data.__typename);
  await send();
  await send();
}
