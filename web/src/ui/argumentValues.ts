export interface ArgumentValue {
  /** Such as `page.tags[0]`. A key that could be misread is quoted. */
  path: string;
  /** A string's characters, or else the JSON as it was written. */
  text: string;
  isString: boolean;
}

/** An object or an array that is being read. */
interface Container {
  path: string;
  isArray: boolean;
  size: number;
  /** The key whose value comes next, as it was written. */
  key?: string;
}

const tokens = /"[^"\\]*(?:\\.[^"\\]*)*"|[{}[\]]|[^\s"{}[\],:]+/g;

function isObject(json: string): boolean {
  try {
    JSON.parse(json);
    return json.trimStart().startsWith("{");
  } catch {
    return false;
  }
}

function nextPath({ path, isArray, size, key = "" }: Container): string {
  if (isArray) return `${path}[${size}]`;
  const name = JSON.parse(key) as string;
  const shown = /^[\p{L}\p{N}_$-]+$/u.test(name) ? name : JSON.stringify(name);
  return path ? `${path}.${shown}` : shown;
}

/**
 * Every value in a JSON object, in the order written, or undefined for other text.
 * It reads the tokens, since JSON.parse rounds numbers, reorders keys and drops a repeated one.
 */
export function argumentValues(json: string): ArgumentValue[] | undefined {
  if (!isObject(json)) return undefined;
  const values: ArgumentValue[] = [];
  const open: Container[] = [];
  for (const [token] of json.matchAll(tokens)) {
    const parent = open.at(-1);
    if (!parent) {
      open.push({ path: "", isArray: false, size: 0 });
    } else if (token === "}" || token === "]") {
      open.pop();
      if (parent.size === 0 && parent.path)
        values.push({ path: parent.path, text: parent.isArray ? "[]" : "{}", isString: false });
    } else if (!parent.isArray && parent.key === undefined) {
      parent.key = token;
    } else {
      const path = nextPath(parent);
      const isString = token.startsWith('"');
      parent.size++;
      parent.key = undefined;
      if (token === "{" || token === "[") open.push({ path, isArray: token === "[", size: 0 });
      else values.push({ path, text: isString ? (JSON.parse(token) as string) : token, isString });
    }
  }
  return values;
}
