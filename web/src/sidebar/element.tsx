import { createRoot, type Root } from "react-dom/client";
import { Api, ApiContext } from "../api";
import type { TokenSupplier } from "../api/tokens";
import type { ContextRefInput } from "../gql/graphql";
import { LanguageContext, languageOf, languageTags } from "../i18n";
import inboxStyles from "../inbox/inbox.css?inline";
import { WithViewer } from "../session/WithViewer";
import { CrashBoundary } from "../shell/CrashBoundary";
import baseStyles from "../styles/index.css?inline";
import { ignoreRepeatedClicks } from "../ui/repeatedClicks";
import { Sidebar } from "./Sidebar";
import sidebarStyles from "./sidebar.css?inline";

// A constructed sheet needs no exception in the host page's Content-Security-Policy.
const sheet = new CSSStyleSheet();
sheet.replaceSync(baseStyles + inboxStyles + sidebarStyles);

/** `<gatehouse-sidebar url="…">`, with the properties `getToken` and `contextRefs`. */
class GatehouseSidebar extends HTMLElement {
  static readonly observedAttributes = ["url", "lang"];

  readonly #shadow = this.attachShadow({ mode: "open" });
  #root: Root | undefined;
  #server: { url: string; api: Api; key: number } | undefined;
  #starts = 0;
  #getToken: TokenSupplier | undefined;
  #contextRefs: ContextRefInput[] = [];

  constructor() {
    super();
    this.#shadow.adoptedStyleSheets = [sheet];
    ignoreRepeatedClicks(this.#shadow);
    // A property set before this script loaded would hide its accessor.
    for (const name of ["getToken", "contextRefs"]) {
      if (!Object.hasOwn(this, name)) continue;
      const value: unknown = Reflect.get(this, name);
      Reflect.deleteProperty(this, name);
      Reflect.set(this, name, value);
    }
  }

  get getToken(): TokenSupplier | undefined {
    return this.#getToken;
  }

  /** A new function may speak for another user, so nothing that the last one loaded is kept. */
  set getToken(supplier: TokenSupplier | undefined) {
    if (supplier === this.#getToken) return;
    this.#getToken = supplier;
    this.#server = undefined;
    this.#render();
  }

  get contextRefs(): ContextRefInput[] {
    return this.#contextRefs;
  }

  set contextRefs(refs: ContextRefInput[] | undefined) {
    this.#contextRefs = (refs ?? []).map(({ kind, ref, title, content }) => ({ kind, ref, title, content }));
    this.#render();
  }

  connectedCallback(): void {
    this.#root = createRoot(this.#shadow);
    this.#render();
  }

  disconnectedCallback(): void {
    this.#root?.unmount();
    this.#root = this.#server = undefined;
  }

  attributeChangedCallback(): void {
    this.#render();
  }

  #render(): void {
    const attribute = this.getAttribute("url");
    if (!this.#root || attribute === null || !this.#getToken) return this.#root?.render(null);
    const url = new URL(attribute, location.href).href;
    if (this.#server?.url !== url)
      this.#server = { url, api: new Api({ url, token: this.#getToken }), key: ++this.#starts };
    const language = languageOf(this.closest("[lang]")?.getAttribute("lang") ?? navigator.language);
    this.#root.render(
      <div key={this.#server.key} className="embedded" lang={languageTags[language]}>
        <LanguageContext value={language}>
          <ApiContext value={this.#server.api}>
            <CrashBoundary>
              <WithViewer>
                <Sidebar contextRefs={this.#contextRefs} />
              </WithViewer>
            </CrashBoundary>
          </ApiContext>
        </LanguageContext>
      </div>,
    );
  }
}

if (!customElements.get("gatehouse-sidebar")) customElements.define("gatehouse-sidebar", GatehouseSidebar);
