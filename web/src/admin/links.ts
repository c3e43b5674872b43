import type { NavigationLink } from "../shell/Navigation";

/** The admin pages that the viewer's role may open. */
export function useAdminLinks(): NavigationLink[] {
  return [];
}
