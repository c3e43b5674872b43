import { Grid3x3 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useQuery } from "../../api";
import type { ToolSubjectKind } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { Await, Button, Empty, ErrorNotice, Notice, Page, revealed } from "../../ui";
import { messages as shared } from "../messages";
import { useFilters, type Values } from "../parts/filters";
import { CallerField, ProjectField } from "../parts/pickers";
import { UserField, useUserMatch, useUserQuestion } from "../parts/users";
import { LayerCard } from "./LayerCard";
import { Matrix } from "./Matrix";
import { messages } from "./messages";
import { type Layer, matrixQuery } from "./operations";

const kinds: ToolSubjectKind[] = ["USER", "CALLER", "PROJECT"];

export function ToolsPage(): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const words = useMessages(common);
  const { values, settled, set } = useFilters<ToolSubjectKind>();
  const typed = settled.USER?.trim();
  const match = useUserMatch(typed);
  const question = useUserQuestion();
  const [vouchedId, setVouchedId] = useState<string>();
  // The matrix saves at once, so it gets no user until it is clear who is meant.
  const ids = { ...settled, USER: match.id ?? (typed === vouchedId ? typed : undefined) };

  async function choose(text: string): Promise<void> {
    const id = await question.resolve(text);
    setVouchedId(id);
    if (id) set({ USER: id });
  }

  return (
    <Page title={a.pages.tools} description={t.description}>
      <div className="columns">
        <UserField value={values.USER ?? ""} onChange={(USER) => set({ USER, CALLER: undefined })} />
        <CallerField
          blank={words.none}
          userId={values.USER}
          value={values.CALLER ?? ""}
          onChange={(CALLER, caller) =>
            set({ CALLER, USER: caller?.ownerUserId ?? values.USER, PROJECT: caller?.projectId ?? values.PROJECT })
          }
        />
        <ProjectField blank={words.none} value={values.PROJECT ?? ""} onChange={(PROJECT) => set({ PROJECT })} />
      </div>
      {typed && match.users && !ids.USER && (
        <Notice
          tone="warning"
          action={
            <Button size="small" busy={question.busy} onClick={() => void choose(typed)}>
              {a.chooseUser}
            </Button>
          }
        >
          {(match.users.length === 0 ? a.nobodyTitle : a.whichUserTitle)(revealed(typed))}
        </Notice>
      )}
      <ErrorNotice error={match.error} />
      {question.shown}
      {kinds.some((kind) => ids[kind]) ? (
        <Layers ids={ids} />
      ) : (
        <div className="card">
          <Empty icon={Grid3x3} title={t.empty}>
            {t.emptyHint}
          </Empty>
        </div>
      )}
    </Page>
  );
}

function Layers({ ids }: { ids: Values<ToolSubjectKind> }): ReactNode {
  const { CALLER: caller = "", USER: user = "", PROJECT: project = "" } = ids;
  const query = useQuery(matrixQuery, {
    caller,
    user,
    project,
    projectId: ids.PROJECT,
    hasCaller: !!caller,
    hasUser: !!user,
    hasProject: !!project,
  });
  return (
    <Await query={query}>
      {(data) => {
        const layers = kinds.flatMap((kind): Layer[] => {
          const permissions = data[kind];
          return permissions ? [{ ...permissions, subject: { kind, id: ids[kind] ?? "" } }] : [];
        });
        return (
          <>
            <div className="columns">
              {layers.map((layer) => (
                <LayerCard key={layer.subject.kind} layer={layer} templates={data.toolTemplates} />
              ))}
            </div>
            <Matrix layers={layers} catalog={data.toolCatalog} effective={data.effectiveToolPermissions} />
          </>
        );
      }}
    </Await>
  );
}
