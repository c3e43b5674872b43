import { type ReactNode, useId, useState } from "react";
import { useApi, useQuery } from "../../api";
import { graphql } from "../../gql";
import type { AdminUsersNamedQuery } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { Button, Dialog, ErrorNotice, revealed, TextField } from "../../ui";
import { messages } from "../messages";
import { useSettled } from "./filters";

const choicesQuery = graphql(`
  query AdminUserChoices($search: String) {
    users(search: $search, first: 20) {
      nodes {
        id
        name
        email
      }
    }
  }
`);

const namedQuery = graphql(`
  query AdminUsersNamed($text: String!, $typed: Boolean! = true) {
    usersNamed(text: $text) @include(if: $typed) {
      id
      name
      email
    }
  }
`);

type User = NonNullable<AdminUsersNamedQuery["usersNamed"]>[number];

function describe({ id, name, email }: User): string {
  return revealed([...new Set([name, email, id])].filter(Boolean).join(" · "));
}

interface UserMatch {
  /** Those whose id, name or email the text is. Undefined for an empty text, and while they load. */
  users: User[] | undefined;
  /** The one user that the text means. */
  id: string | undefined;
  error: Error | undefined;
}

export function useUserMatch(typed: string | undefined): UserMatch {
  const text = typed?.trim() ?? "";
  const { data, error } = useQuery(namedQuery, { text, typed: text !== "" });
  const users = data?.usersNamed;
  const certain = users?.length === 1 || users?.[0]?.id === text;
  return { users, error, id: certain ? users?.[0]?.id : undefined };
}

/** What to filter by: the id that the text means, or else the text, which finds only what names it. */
export function useUserFilter(typed: string | undefined): string | undefined {
  return useUserMatch(typed).id ?? (typed?.trim() || undefined);
}

interface UserFieldProps {
  label?: string;
  /** What it means to choose nothing. */
  blank?: string;
  /** Shown until there is a match to tell of, so that nothing moves when one comes. */
  hint?: string;
  required?: boolean;
  pattern?: string;
  /** As typed. Before it is saved it must go through useUserQuestion. */
  value: string;
  onChange: (text: string) => void;
}

/** Takes an id, a name or an email, and says whom it means. */
export function UserField({ label, blank, hint, ...field }: UserFieldProps): ReactNode {
  const t = useMessages(messages);
  const listId = useId();
  const text = useSettled(field.value).trim();
  const choices = useQuery(choicesQuery, { search: text });
  const { users, id } = useUserMatch(text);

  function outcome(): string | undefined {
    if (!users || text !== field.value.trim()) return hint;
    if (id && users[0]) return describe(users[0]);
    return users.length === 0 ? t.noSuchUser : t.severalUsers(users.map((user) => revealed(user.id)).join(", "));
  }

  return (
    <>
      <TextField
        label={label ?? t.user}
        placeholder={blank ?? t.userPlaceholder}
        hint={outcome()}
        list={listId}
        autoComplete="off"
        spellCheck={false}
        {...field}
      />
      <datalist id={listId}>
        {choices.data?.users.nodes.map((user) => (
          <option key={user.id} value={user.id} label={describe(user)} />
        ))}
      </datalist>
    </>
  );
}

interface Question {
  text: string;
  users: User[];
  answer: (id: string | undefined) => void;
}

interface UserQuestion {
  /** The id that a text means, by asking the person unless exactly one user matches. Undefined if they give none. */
  resolve: (typed: string) => Promise<string | undefined>;
  busy: boolean;
  /** The question, or why the users could not be read. */
  shown: ReactNode;
}

export function useUserQuestion(): UserQuestion {
  const api = useApi();
  const [state, setState] = useState<{ busy?: boolean; question?: Question; error?: Error }>({});

  async function resolve(typed: string): Promise<string | undefined> {
    const text = typed.trim();
    setState({ busy: true });
    try {
      const users = (await api.query(namedQuery, { text })).usersNamed ?? [];
      const id =
        users.length === 1
          ? users[0]?.id
          : await new Promise<string | undefined>((answer) => setState({ question: { text, users, answer } }));
      setState({});
      return id;
    } catch (error) {
      setState({ error: error as Error });
      return undefined;
    }
  }

  const shown = state.question ? <WhichUser {...state.question} /> : <ErrorNotice error={state.error} />;
  return { resolve, busy: !!state.busy, shown };
}

function WhichUser({ text, users, answer }: Question): ReactNode {
  const t = useMessages(messages);
  const words = useMessages(common);
  const nobody = users.length === 0;
  return (
    <Dialog title={(nobody ? t.nobodyTitle : t.whichUserTitle)(revealed(text))} onClose={() => answer(undefined)}>
      {nobody && <p>{t.nobodyHint}</p>}
      {users.map((user) => (
        <Button key={user.id} className="user-choice" onClick={() => answer(user.id)}>
          {describe(user)}
        </Button>
      ))}
      <div className="row end">
        <Button onClick={() => answer(undefined)}>{words.cancel}</Button>
        {nobody && <Button onClick={() => answer(text)}>{t.useAsId}</Button>}
      </div>
    </Dialog>
  );
}
