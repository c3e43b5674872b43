import { Radar } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "react-router";
import { usePaged, useQuery } from "../../api";
import { graphql } from "../../gql";
import type { AdminCoverageQuery, CoverageState } from "../../gql/graphql";
import { useFormat, useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import {
  Await,
  Badge,
  type Column,
  Empty,
  optionsOf,
  Page,
  SafeText,
  SelectField,
  Table,
  TextField,
  type Tone,
} from "../../ui";
import { messages as shared } from "../messages";
import { keyOf, linkTo, useFilters } from "../parts/filters";
import { messages } from "./messages";

const coverageQuery = graphql(`
  query AdminCoverage($search: String, $state: CoverageState, $quietDays: Int!, $after: String) {
    coverage(search: $search, state: $state, quietDays: $quietDays, after: $after) {
      nodes {
        user {
          id
          name
          email
        }
        state
        callerCount
        callers {
          id
          name
          agent
          hookVersion
          lastSeenAt
          quiet
        }
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

const totalsQuery = graphql(`
  query AdminCoverageTotals($quietDays: Int!) {
    coverageTotals(quietDays: $quietDays) {
      COVERED: covered
      QUIET: quiet
      NO_CALLER: noCaller
    }
  }
`);

type Row = AdminCoverageQuery["coverage"]["nodes"][number];

const tones: Record<CoverageState, Tone> = { COVERED: "success", QUIET: "warning", NO_CALLER: "danger" };

export function CoveragePage(): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const format = useFormat();
  const { values, settled, set } = useFilters<"search" | "state" | "days">();
  const days = keyOf(t.days, values.days) ?? "7";
  const state = keyOf(t.states, values.state);
  const quietDays = Number(days);
  const users = usePaged(coverageQuery, { search: settled.search, state, quietDays }, (data) => data.coverage);
  const totals = useQuery(totalsQuery, { quietDays }).data?.coverageTotals;
  const states = optionsOf(t.states).map(({ value, label }) => ({
    value,
    label: totals ? t.counted(label, format.number(totals[value])) : label,
  }));

  const columns: Column<Row>[] = [
    {
      header: a.user,
      cell: ({ user: { id, name, email } }) => (
        <>
          <p className="strong">
            <SafeText text={name || id} />
          </p>
          <p className="hint">
            <SafeText text={[name && name !== id && id, email].filter(Boolean).join(" · ")} />
          </p>
        </>
      ),
    },
    { header: t.state, cell: (row) => <Badge tone={tones[row.state]}>{t.states[row.state]}</Badge> },
    { header: t.callers, cell: (row) => <Callers row={row} /> },
  ];

  return (
    <Page title={a.pages.coverage} description={t.description}>
      {totals && (
        <p className="row">
          {states.map(({ value, label }) => (
            <Badge key={value} tone={totals[value] > 0 ? tones[value] : "neutral"}>
              {label}
            </Badge>
          ))}
        </p>
      )}
      <div className="filters" role="search">
        <TextField type="search" label={t.search} value={values.search ?? ""} onChange={(search) => set({ search })} />
        <SelectField<CoverageState | "">
          label={t.show}
          options={[{ value: "", label: t.everyone }, ...optionsOf(t.states)]}
          value={state ?? ""}
          onChange={(next) => set({ state: next })}
        />
        <SelectField
          label={t.quietAfter}
          options={optionsOf(t.days)}
          value={days}
          onChange={(next) => set({ days: next })}
        />
      </div>
      <Await query={users} empty={<Empty icon={Radar} title={t.empty} />}>
        {(rows) => <Table label={a.pages.coverage} columns={columns} rows={rows} rowKey={({ user }) => user.id} />}
      </Await>
      <p className="hint">{t.limits}</p>
    </Page>
  );
}

function Callers({ row: { user, callers, callerCount } }: { row: Row }): ReactNode {
  const t = useMessages(messages);
  const words = useMessages(common);
  const format = useFormat();
  if (callerCount === 0) return <span className="hint">{words.none}</span>;
  return (
    <div className="stack tight">
      {callers.map(({ id, name, agent, hookVersion, lastSeenAt, quiet }) => (
        <div key={id}>
          <p className="row">
            <Link to={linkTo("audit", { userId: user.id, callerId: id })}>
              <SafeText text={name} />
            </Link>
            {quiet && <Badge tone="warning">{t.quiet}</Badge>}
          </p>
          <p className="hint">
            <SafeText text={agent ? `${agent} · ${t.hook(hookVersion)}` : t.noHook} />
            {" · "}
            {lastSeenAt ? t.lastSeen(format.dateTime(lastSeenAt)) : t.neverSeen}
          </p>
        </div>
      ))}
      {callerCount > callers.length && <p className="hint">{words.andMore(callerCount - callers.length)}</p>}
    </div>
  );
}
