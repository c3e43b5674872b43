import { Folder } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useLazyQuery, useQuery } from "../api";
import type { ContextKind } from "../gql/graphql";
import { useFormat, useMessages } from "../i18n";
import { common } from "../i18n/common";
import { messages as sidebarMessages } from "../sidebar/messages";
import { messages as skillMessages } from "../skills/messages";
import { SkillList } from "../skills/SkillList";
import { Await, Badge, Checkbox, Empty, ErrorNotice, optionsOf, SafeText, Section, SwitchRow, Table } from "../ui";
import { messages } from "./messages";
import { foldersQuery, type Preferences, preferencesQuery, usePreferencesUpdate } from "./preferences";

export function CommonSettings({ preferences }: { preferences: Preferences }): ReactNode {
  const t = useMessages(messages);
  const skills = useMessages(skillMessages);
  const update = usePreferencesUpdate();
  return (
    <>
      <Folders />
      <DefaultContext saved={preferences.defaultContextKinds} />
      <Section
        title={skills.builtin}
        description={skills.builtinHint}
        actions={<Badge tone="accent">{skills.savedForYou}</Badge>}
      >
        <div className="divided">
          <SkillList />
          <SwitchRow
            label={t.hideBuiltins}
            hint={t.hideBuiltinsHint}
            checked={preferences.hideBuiltinSkills}
            onChange={(hideBuiltinSkills) => update.save({ hideBuiltinSkills })}
          />
        </div>
        <ErrorNotice error={update.error} />
      </Section>
    </>
  );
}

function Folders(): ReactNode {
  const t = useMessages(messages);
  const words = useMessages(common);
  const format = useFormat();
  const query = useQuery(foldersQuery, {});
  return (
    <Section title={t.folders} description={t.foldersHint}>
      <Await
        query={{ ...query, data: query.data?.directoryGrants }}
        empty={<Empty icon={Folder} title={t.noFolders} />}
      >
        {(grants) => (
          <Table
            label={t.folders}
            rows={grants}
            rowKey={(grant) => grant.id}
            columns={[
              {
                header: t.folder,
                cell: (grant) => (
                  <>
                    <SafeText code text={grant.path} /> {grant.workspace && <Badge>{t.workspace}</Badge>}
                  </>
                ),
              },
              { header: t.access, cell: (grant) => <span className="nowrap">{t.accessLevels[grant.access]}</span> },
              {
                header: t.expires,
                cell: (grant) => (grant.expiresAt ? format.dateTime(grant.expiresAt) : words.never),
              },
            ]}
          />
        )}
      </Await>
    </Section>
  );
}

function DefaultContext({ saved }: { saved: ContextKind[] }): ReactNode {
  const t = useMessages(messages);
  const { contextKind } = useMessages(sidebarMessages);
  const update = usePreferencesUpdate();
  const reread = useLazyQuery(preferencesQuery);
  const [ticks, setTicks] = useState<Partial<Record<ContextKind, boolean>>>({});
  const options = optionsOf(contextKind);

  // The list is saved whole, so this page's ticks are made on the list as it is now.
  async function tick(kind: ContextKind, ticked: boolean): Promise<void> {
    const next = { ...ticks, [kind]: ticked };
    setTicks(next);
    const latest = (await reread.run({}))?.viewer.preferences.defaultContextKinds;
    const kinds = latest && options.map(({ value }) => value).filter((value) => next[value] ?? latest.includes(value));
    if (!kinds || !(await update.save({ defaultContextKinds: kinds }))) setTicks({});
  }

  return (
    <Section title={t.context} description={t.contextHint}>
      <div className="columns">
        {options.map(({ value, label }) => (
          <Checkbox
            key={value}
            label={label}
            checked={ticks[value] ?? saved.includes(value)}
            onChange={(ticked) => void tick(value, ticked)}
          />
        ))}
      </div>
      <ErrorNotice error={reread.error ?? update.error} />
    </Section>
  );
}
