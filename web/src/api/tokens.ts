export type TokenSupplier = () => string | Promise<string>;

const expiryMarginMs = 5000;

/** Keeps the supplier's token until it is about to expire or the server refuses it. */
export class Tokens {
  #current = "";
  #renewal: Promise<string> | undefined;
  readonly #supplier: TokenSupplier;

  constructor(supplier: TokenSupplier) {
    this.#supplier = supplier;
  }

  /** Requests that were all refused one token share one renewal. */
  async fresh(refused?: string): Promise<string> {
    const expiring = expiryOf(this.#current) - expiryMarginMs < Date.now();
    if (this.#current !== "" && this.#current !== refused && !expiring) return this.#current;
    this.#renewal ??= Promise.resolve()
      .then(this.#supplier)
      .then((token) => (this.#current = token))
      .finally(() => (this.#renewal = undefined));
    return this.#renewal;
  }
}

/** Only a hint for when to renew: the server judges the token. */
function expiryOf(token: string): number {
  try {
    const payload = (token.split(".")[1] ?? "").replaceAll("-", "+").replaceAll("_", "/");
    return ((JSON.parse(atob(payload)) as { exp?: number }).exp ?? Infinity) * 1000;
  } catch {
    return Infinity;
  }
}
