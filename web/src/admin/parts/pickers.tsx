import type { ReactNode } from "react";
import { type Paged, usePaged } from "../../api";
import { graphql } from "../../gql";
import type { AdminCallerChoicesQuery } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { Button, type Option, optionsOf, revealed, SelectField } from "../../ui";
import { messages } from "../messages";
import { useSettled } from "./filters";
import { useUserFilter } from "./users";

const callersQuery = graphql(`
  query AdminCallerChoices($userId: ID, $all: Boolean!, $after: String) {
    callers(userId: $userId, all: $all, first: 100, after: $after) {
      nodes {
        id
        name
        ownerUserId
        ownerName
        projectId
        revokedAt
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

const projectsQuery = graphql(`
  query AdminProjectChoices($after: String) {
    projects(first: 100, after: $after) {
      nodes {
        id
        name
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

interface PickerProps {
  label?: string;
  value: string;
  /** What it means to choose nothing. */
  blank?: string;
  required?: boolean;
  disabled?: boolean;
}

interface PagedSelectProps extends PickerProps {
  label: string;
  query: Paged<unknown>;
  options: Option<string>[];
  onChange: (id: string) => void;
}

function PagedSelect({ query, options, blank, ...rest }: PagedSelectProps): ReactNode {
  const t = useMessages(messages);
  const words = useMessages(common);
  const unlisted = rest.value && !options.some(({ value }) => value === rest.value);
  const more = (query.error || query.hasMore) && (
    <Button size="small" variant="ghost" busy={query.loading} onClick={query.error ? query.reload : query.loadMore}>
      {query.error ? t.of(words.failed, words.retry) : words.loadMore}
    </Button>
  );
  const all = [
    { value: "", label: blank ?? t.any },
    ...options,
    ...(unlisted ? [{ value: rest.value, label: revealed(rest.value) }] : []),
  ];
  return <SelectField options={all} hint={more} {...rest} />;
}

export type CallerChoice = AdminCallerChoicesQuery["callers"]["nodes"][number];

interface CallerFieldProps extends PickerProps {
  /** Narrows the list to one owner's callers, named as in a UserField. */
  userId?: string;
  withRevoked?: boolean;
  onChange: (id: string, caller: CallerChoice | undefined) => void;
}

export function CallerField({ userId, withRevoked, onChange, ...rest }: CallerFieldProps): ReactNode {
  const t = useMessages(messages);
  const owner = useUserFilter(useSettled(userId));
  const query = usePaged(callersQuery, { userId: owner, all: !owner }, (data) => data.callers);
  const callers = query.data?.filter(({ id, revokedAt }) => withRevoked || !revokedAt || id === rest.value) ?? [];
  return (
    <PagedSelect
      label={t.caller}
      query={query}
      options={callers.map(({ id, name, ownerName, ownerUserId }) => ({
        value: id,
        label: revealed(`${name} · ${ownerName || ownerUserId}`),
      }))}
      onChange={(id) =>
        onChange(
          id,
          callers.find((caller) => caller.id === id),
        )
      }
      {...rest}
    />
  );
}

export function ProjectField(props: PickerProps & { onChange: (id: string) => void }): ReactNode {
  const t = useMessages(messages);
  const query = usePaged(projectsQuery, {}, (data) => data.projects);
  const options = query.data?.map(({ id, name }) => ({ value: id, label: revealed(name) })) ?? [];
  return <PagedSelect label={t.project} query={query} options={options} {...props} />;
}

interface OptionalSelectProps<Value extends string> {
  label: string;
  blank?: string;
  names: Record<Value, string>;
  value: NoInfer<Value> | null | undefined;
  onChange: (value: NoInfer<Value> | undefined) => void;
}

/** One value of an enum, or none. */
export function OptionalSelect<Value extends string>({
  label,
  blank,
  names,
  value,
  onChange,
}: OptionalSelectProps<Value>): ReactNode {
  const t = useMessages(messages);
  const options = [{ value: "" as const, label: blank ?? t.any }, ...optionsOf(names)];
  return (
    <SelectField<Value | "">
      label={label}
      options={options}
      value={value ?? ""}
      onChange={(next) => onChange(next || undefined)}
    />
  );
}
