import type { ReactNode } from "react";
import { useQuery } from "../api";
import { graphql } from "../gql";
import { useMessages } from "../i18n";
import { revealed, SelectField } from "../ui";
import { messages } from "./messages";

const choicesQuery = graphql(`
  query RunProjects {
    projectRequired
    projects(first: 100) {
      nodes {
        id
        name
      }
    }
  }
`);

/** Shown only to those whose runs must belong to a project. */
export function ProjectChoice(props: { value: string; onChange: (id: string) => void }): ReactNode {
  const t = useMessages(messages);
  const { data } = useQuery(choicesQuery, {});
  if (!data?.projectRequired) return null;
  const projects = data.projects.nodes.map(({ id, name }) => ({ value: id, label: revealed(name) }));
  const blank = { value: "", label: projects.length > 0 ? t.chooseProject : t.noProject };
  return <SelectField<string> label={t.project} options={[blank, ...projects]} {...props} />;
}
