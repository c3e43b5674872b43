// The list of pages, and the editor, which saves as the user types.
import type { Page } from "../store.js";
import { api, Conflict, user } from "./api.js";
import { mergeInto } from "./merge.js";
import { offerContext, whenAgentActed } from "./sidebar.js";

const title = document.getElementById("title") as HTMLInputElement;
const text = document.getElementById("text") as HTMLTextAreaElement;
const list = document.getElementById("pages") as HTMLElement;
const status = document.getElementById("status") as HTMLElement;
const users = document.getElementById("user") as HTMLSelectElement;

/** The open page as the store last had it. The fields differ from it by what the user has typed since. */
let base: Page | undefined;
let composing = false;

const draftOf = (page: Page): Page => ({ ...page, title: title.value, text: text.value });
const unsaved = (): boolean => base !== undefined && (title.value !== base.title || text.value !== base.text);

function offer(): void {
  if (base) offerContext(draftOf(base), text.value.slice(text.selectionStart, text.selectionEnd).trim());
}

function showList(pages: Page[]): void {
  const links = pages.map((page) => {
    const link = Object.assign(document.createElement("a"), { href: `#${page.id}` });
    link.textContent = (page.id === base?.id ? title.value : page.title) || "Untitled";
    link.ariaCurrent = page.id === base?.id ? "page" : null;
    return link;
  });
  // Replacing them for nothing would lose a click that has begun, or the keyboard's place.
  if (links.map((link) => link.outerHTML).join("") !== list.innerHTML) list.replaceChildren(...links);
}

/** Takes in what an agent or another tab has saved, saves what the user has typed, and opens the address's page. */
async function sync(): Promise<void> {
  const pages = await api<Page[]>("GET", "pages");
  if (composing) return; // A change of the field would cut off the input method's word.
  const latest = pages.find(({ id }) => id === base?.id);
  if (base && latest) {
    mergeInto(title, base.title, latest.title);
    mergeInto(text, base.text, latest.text);
    base = latest;
  }
  if (base && unsaved()) {
    try {
      base = await api<Page>("PUT", `pages/${base.id}`, draftOf(base));
    } catch (error) {
      if (!(error instanceof Conflict)) throw error;
    }
    return sync();
  }
  const wanted = pages.find(({ id }) => `#${id}` === location.hash) ?? pages[0];
  if (wanted && wanted.id !== base?.id) {
    [base, title.value, text.value] = [wanted, wanted.title, wanted.text];
    title.disabled = text.disabled = false;
  }
  showList(pages);
  offer();
  status.textContent = "Saved";
}

let queue = Promise.resolve();
let timer: number | undefined;

/** One at a time. After a failure the text stays in the fields, and it tries again. */
function syncIn(milliseconds: number): void {
  clearTimeout(timer);
  timer = window.setTimeout(() => void (queue = queue.then(sync).catch(failed)), milliseconds);
}

function failed(error: Error): void {
  status.textContent = `${unsaved() ? "Not saved" : "Not up to date"}: ${error.message}`;
  syncIn(5000);
}

const syncNow = (): void => syncIn(0);
whenAgentActed(syncNow);
addEventListener("hashchange", syncNow);
addEventListener("focus", syncNow);
addEventListener("beforeunload", (event) => unsaved() && event.preventDefault());
document.addEventListener("selectionchange", () => document.activeElement === text && offer());

for (const field of [title, text]) {
  field.addEventListener("input", () => {
    status.textContent = "Saving…";
    offer();
    syncIn(500);
  });
  field.addEventListener("compositionstart", () => (composing = true));
  field.addEventListener("compositionend", () => {
    composing = false;
    syncIn(500);
  });
}

document.getElementById("new")?.addEventListener("click", () => {
  api<Page>("POST", "pages", { title: "", text: "" }).then(({ id }) => (location.hash = id), failed);
});

users.value = user;
users.addEventListener("change", () => location.assign(`/?user=${users.value}`));
syncNow();
