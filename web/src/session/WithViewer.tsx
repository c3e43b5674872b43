import type { ReactNode } from "react";
import { useQuery } from "../api";
import { Await } from "../ui";
import { ViewerContext, viewerQuery } from "./viewer";

export function WithViewer({ children }: { children: ReactNode }): ReactNode {
  const query = useQuery(viewerQuery, {});
  if (query.data)
    return (
      <ViewerContext key={query.data.viewer.id} value={query.data.viewer}>
        {children}
      </ViewerContext>
    );
  return (
    <div className="page page-narrow">
      <Await query={query}>{() => null}</Await>
    </div>
  );
}
