/** Who is signed in. The example lets the address say so. */
export const user = new URLSearchParams(location.search).get("user") ?? "user-a";

export class Conflict extends Error {}

export async function api<Answer>(method: string, path: string, body?: object): Promise<Answer> {
  const response = await fetch(`/api/${path}`, {
    method,
    headers: { "Example-User": user, "Content-Type": "application/json" },
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new (response.status === 409 ? Conflict : Error)(await response.text());
  return (await response.json()) as Answer;
}
