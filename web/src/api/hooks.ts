import {
  createContext,
  useCallback,
  useContext,
  useEffect,
  useEffectEvent,
  useState,
  useSyncExternalStore,
} from "react";
import type { Api, Operation } from "./client";

export const ApiContext = createContext<Api | undefined>(undefined);

export function useApi(): Api {
  const api = useContext(ApiContext);
  if (!api) throw new Error("useApi needs an ApiContext");
  return api;
}

export interface Loaded<Data> {
  /** Undefined until the answer for the present variables has come: another's is never shown. */
  data: Data | undefined;
  error: Error | undefined;
  loading: boolean;
  reload: () => void;
}

function useLoad<Data>(
  key: string,
  extent: number,
  load: (signal: AbortSignal) => Promise<Data | undefined>,
): Loaded<Data> {
  const api = useApi();
  const revision = useSyncExternalStore(api.onRevision, api.revision);
  const [attempt, setAttempt] = useState(0);
  const [answer, setAnswer] = useState<{ key: string; round: string; data?: Data; error?: Error }>();
  const round = `${revision}/${attempt}/${extent}`;
  const start = useEffectEvent(load);

  useEffect(() => {
    const abort = new AbortController();
    start(abort.signal).then(
      (data) => abort.signal.aborted || setAnswer({ key, round, data }),
      (error: Error) =>
        abort.signal.aborted ||
        setAnswer((last) => ({ key, round, error, data: last?.key === key ? last.data : undefined })),
    );
    return () => abort.abort();
  }, [api, key, round]);

  const own = answer?.key === key ? answer : undefined;
  const reload = useCallback(() => setAttempt((count) => count + 1), []);
  return { data: own?.data, error: own?.error, loading: own?.round !== round, reload };
}

/** Runs a query now, when its variables change, and after every mutation. */
export function useQuery<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
): Loaded<Data> {
  const api = useApi();
  return useLoad(JSON.stringify([operation, variables]), 1, (signal) => api.query(operation, variables, signal));
}

export interface Connection<Item> {
  nodes: Item[];
  pageInfo: { hasNextPage: boolean; endCursor?: string | null };
}

export interface Paged<Item> extends Loaded<Item[]> {
  hasMore: boolean;
  loadMore: () => void;
}

/** Reads up to `pages` pages of a query that takes `$after`. */
export async function readPages<Data, Variables, Item>(
  read: (variables: Variables) => Promise<Data>,
  variables: Variables,
  select: (data: Data) => Connection<Item>,
  pages: number,
): Promise<{ items: Item[]; hasMore: boolean }> {
  let page = select(await read(variables));
  const items = [...page.nodes];
  for (let count = 1; count < pages && page.pageInfo.hasNextPage; count++) {
    page = select(await read({ ...variables, after: page.pageInfo.endCursor }));
    items.push(...page.nodes);
  }
  return { items, hasMore: page.pageInfo.hasNextPage };
}

/**
 * Like useQuery, for a connection. Each load starts at the first page, so a reordered list has no gaps.
 * Without variables it loads nothing.
 */
export function usePaged<Data, Variables, Item>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables> | undefined,
  select: (data: Data) => Connection<Item>,
  pagesAtOnce = 1,
): Paged<Item> {
  const api = useApi();
  const key = JSON.stringify([operation, variables]);
  const [wanted, setWanted] = useState({ key, pages: pagesAtOnce });
  const pages = wanted.key === key ? wanted.pages : pagesAtOnce;
  const loaded = useLoad(key, pages, async (signal) =>
    variables === undefined
      ? undefined
      : readPages((page: Variables) => api.query(operation, page, signal), variables, select, pages),
  );
  return {
    ...loaded,
    data: loaded.data?.items,
    hasMore: loaded.data?.hasMore ?? false,
    loadMore: () => setWanted({ key, pages: pages + pagesAtOnce }),
  };
}

export interface Action<Data, Variables> {
  /** Never rejects: on failure it sets `error` and gives undefined. */
  run: (variables: Variables) => Promise<Data | undefined>;
  /** The answer to the latest run, if it worked. */
  data: Data | undefined;
  error: Error | undefined;
  busy: boolean;
  reset: () => void;
}

export function useAction<Data, Variables>(act: (variables: Variables) => Promise<Data>): Action<Data, Variables> {
  const [state, setState] = useState<{ busy: boolean; data?: Data; error?: Error }>({ busy: false });
  async function run(variables: Variables): Promise<Data | undefined> {
    setState({ busy: true });
    try {
      const data = await act(variables);
      setState({ busy: false, data });
      return data;
    } catch (error) {
      setState({ busy: false, error: error as Error });
      return undefined;
    }
  }
  return { run, data: state.data, error: state.error, busy: state.busy, reset: () => setState({ busy: false }) };
}

export function useMutation<Data, Variables>(operation: Operation<Data, Variables>): Action<Data, Variables> {
  const api = useApi();
  return useAction((variables) => api.mutate(operation, variables));
}

/** A query that runs only when asked to. */
export function useLazyQuery<Data, Variables>(operation: Operation<Data, Variables>): Action<Data, Variables> {
  const api = useApi();
  return useAction((variables) => api.query(operation, variables));
}
