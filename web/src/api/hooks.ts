import { useInfiniteQuery, useQuery as useView } from "@tanstack/react-query";
import { createContext, useContext, useState } from "react";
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

/** Runs a query now, when its variables change, and after every mutation. */
export function useQuery<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables>,
): Loaded<Data> {
  const api = useApi();
  const { data, error, isFetching, refetch } = useView(
    { queryKey: [operation, variables], queryFn: ({ signal }) => api.query(operation, variables, signal) },
    api.views,
  );
  return { data, error: error ?? undefined, loading: isFetching, reload: () => void refetch() };
}

export interface Connection<Item> {
  nodes: Item[];
  pageInfo: { hasNextPage: boolean; endCursor?: string | null };
}

export interface Paged<Item> extends Loaded<Item[]> {
  hasMore: boolean;
  loadMore: () => void;
}

/** Reads pages of a connection as one: up to `pages` of them, from the cursor `after`. */
export async function readPages<Item>(
  read: (after: string | undefined) => Promise<Connection<Item>>,
  pages = Infinity,
  after?: string,
): Promise<Connection<Item>> {
  const page = await read(after);
  if (pages <= 1 || !page.pageInfo.hasNextPage) return page;
  const rest = await readPages(read, pages - 1, page.pageInfo.endCursor ?? undefined);
  return { nodes: [...page.nodes, ...rest.nodes], pageInfo: rest.pageInfo };
}

/**
 * Like useQuery, for a connection whose query takes `$after`. Without variables it loads nothing.
 * Load more reads only what follows. A reload starts at the first page, so that a reordered list has no gaps.
 */
export function usePaged<Data, Variables, Item extends object>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables> | undefined,
  select: (data: Data) => Connection<Item>,
  pagesAtOnce = 1,
): Paged<Item> {
  const api = useApi();
  const view = useInfiniteQuery(
    {
      queryKey: [operation, variables, pagesAtOnce],
      enabled: variables !== undefined,
      initialPageParam: undefined as string | undefined,
      queryFn: ({ pageParam, signal }) =>
        readPages(
          (after) => api.query(operation, { ...variables, after } as Variables, signal).then(select),
          pagesAtOnce,
          pageParam,
        ),
      getNextPageParam: ({ pageInfo }) => (pageInfo.hasNextPage ? pageInfo.endCursor : undefined),
    },
    api.views,
  );
  const loadMore = (): void => void view.fetchNextPage({ cancelRefetch: false });
  // An item that someone has moved down since its page was read comes again in a later one.
  const items = view.data?.pages.flatMap(({ nodes }) =>
    nodes.map((item) => ["id" in item ? item.id : item, item] as const),
  );
  return {
    data: items && [...new Map(items).values()],
    error: view.error ?? undefined,
    loading: view.isFetching,
    reload: view.isFetchNextPageError ? loadMore : () => void view.refetch(),
    hasMore: view.hasNextPage,
    loadMore,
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
