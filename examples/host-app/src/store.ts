// The app's own store: one JSON file, where a real app has its database. Every function takes the user that it acts for.
import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import { samples } from "./samples.js";
import { settings } from "./settings.js";

export const Content = z.object({
  title: z.string().max(200),
  text: z.string().max(100_000),
});
export type Content = z.infer<typeof Content>;

export interface Page extends Content {
  id: string;
  /** Counts the saves, so that none overwrites one that it has not seen. */
  version: number;
}

function readAll(): Map<string, Page[]> {
  if (!existsSync(settings.storeFile)) return new Map();
  return new Map(Object.entries(JSON.parse(readFileSync(settings.storeFile, "utf8")) as Record<string, Page[]>));
}

/** Reading and writing are synchronous, so no other request comes between them. */
function write(user: string, pages: Page[]): void {
  const next = `${settings.storeFile}.${process.pid}`;
  const all = JSON.stringify(Object.fromEntries(readAll().set(user, pages)), null, 2);
  writeFileSync(next, all, { mode: 0o600, flush: true }); // Or a power cut could leave the renamed file empty.
  renameSync(next, settings.storeFile);
}

/** Within the limits, and with the line ends that a browser's fields would give it. */
function checked(content: Content): Content {
  const { data, error } = Content.safeParse(content);
  if (error) throw new HTTPException(400, { message: z.prettifyError(error) });
  return { title: data.title.replace(/[\r\n]+/g, " "), text: data.text.replace(/\r\n?/g, "\n") };
}

export function listPages(user: string): Page[] {
  return readAll().get(user) ?? samples.map((sample) => ({ ...sample, version: 1 }));
}

export function readPage(user: string, id: string): Page {
  const page = listPages(user).find((page) => page.id === id);
  if (!page) throw new HTTPException(404, { message: "There is no such page." });
  return page;
}

export function createPage(user: string, content: Content): Page {
  const page = { ...checked(content), id: randomBytes(6).toString("hex"), version: 1 };
  write(user, [...listPages(user), page]);
  return page;
}

export function savePage(user: string, { id, version, ...content }: Page): Page {
  if (readPage(user, id).version !== version) throw new HTTPException(409, { message: "The page has changed." });
  const saved = { ...checked(content), id, version: version + 1 };
  const pages = listPages(user).map((page) => (page.id === id ? saved : page));
  write(user, pages);
  return saved;
}
