import { createContext, useContext } from "react";
import { graphql } from "../gql";
import type { ViewerQuery } from "../gql/graphql";

export const viewerQuery = graphql(`
  query Viewer {
    viewer {
      id
      name
      role
      groups
      canCreateCurators
    }
  }
`);

export type Viewer = ViewerQuery["viewer"];

export const ViewerContext = createContext<Viewer | undefined>(undefined);

export function useViewer(): Viewer {
  const viewer = useContext(ViewerContext);
  if (!viewer) throw new Error("useViewer needs a ViewerContext");
  return viewer;
}
