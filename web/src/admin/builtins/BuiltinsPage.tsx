import type { ReactNode } from "react";
import { Link } from "react-router";
import { useMutation, useQuery } from "../../api";
import { graphql } from "../../gql";
import type { BuiltinSkillPolicy } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { Await, Badge, type Column, ErrorNotice, Page, SafeText, Switch, Table } from "../../ui";
import { messages as shared } from "../messages";
import { ConfirmedSwitch } from "../parts/ConfirmedSwitch";
import { Confirm } from "../parts/dialogs";
import { messages } from "./messages";

const policiesQuery = graphql(`
  query AdminBuiltins {
    builtinSkillPolicies {
      skillName
      description
      enabledByDefault
      turnedOffForAll
    }
    toolServers {
      name
    }
  }
`);

const setMutation = graphql(`
  mutation AdminSetBuiltin($input: BuiltinSkillPolicyInput!) {
    builtinSkillPolicySet(input: $input) {
      skillName
    }
  }
`);

export function BuiltinsPage(): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const query = useQuery(policiesQuery, {});
  const set = useMutation(setMutation);

  const columns: Column<BuiltinSkillPolicy>[] = [
    {
      header: t.skill,
      cell: ({ skillName, description, turnedOffForAll }) => (
        <>
          <p className="row strong">
            {skillName}
            {query.data?.toolServers.some(({ name }) => name === skillName) && (
              <Link className="badge tone-accent" to="/admin/toolservers">
                {t.toolServer}
              </Link>
            )}
            {turnedOffForAll && <Badge tone="danger">{t.offForAll}</Badge>}
          </p>
          <p className="hint">
            <SafeText text={description} />
          </p>
        </>
      ),
    },
    {
      header: t.available,
      cell: ({ skillName, turnedOffForAll }) => (
        <ConfirmedSwitch
          label={a.of(t.available, skillName)}
          checked={!turnedOffForAll}
          confirmWhenTurned={false}
          onChange={() => set.run({ input: { skillName, turnedOffForAll: false } })}
          dialog={(close) => (
            <Confirm
              title={t.turnOffTitle(skillName)}
              submitLabel={t.turnOff}
              mutation={setMutation}
              variables={{ input: { skillName, turnedOffForAll: true } }}
              onClose={close}
            >
              <p>{t.turnOffHint}</p>
            </Confirm>
          )}
        />
      ),
    },
    {
      header: t.onByDefault,
      cell: ({ skillName, enabledByDefault, turnedOffForAll }) => (
        <Switch
          label={a.of(t.onByDefault, skillName)}
          checked={enabledByDefault}
          disabled={turnedOffForAll}
          onChange={(on) => set.run({ input: { skillName, enabledByDefault: on } })}
        />
      ),
    },
  ];

  return (
    <Page title={a.pages.builtins} description={t.description}>
      <ErrorNotice error={set.error} />
      <Await query={query}>
        {(data) => (
          <Table
            label={a.pages.builtins}
            columns={columns}
            rows={data.builtinSkillPolicies}
            rowKey={({ skillName }) => skillName}
          />
        )}
      </Await>
    </Page>
  );
}
