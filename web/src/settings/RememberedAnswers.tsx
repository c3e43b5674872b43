import { History } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useMutation, usePaged } from "../api";
import { graphql } from "../gql";
import type { MyRememberedAnswersQuery } from "../gql/graphql";
import { useFormat, useMessages } from "../i18n";
import { common } from "../i18n/common";
import { Arguments, Await, Empty, ErrorNotice, ResultBadge, SafeText, Section, StillButton, Table } from "../ui";
import { rememberedMessages } from "./messages";

const answersQuery = graphql(`
  query MyRememberedAnswers($after: String) {
    rememberedAnswers(after: $after) {
      nodes {
        id
        scope
        permissionType
        resource
        arguments
        exact
        access
        cwd
        result
        expiresAt
        caller {
          name
        }
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

const forgetMutation = graphql(`
  mutation ForgetMyAnswer($id: ID!) {
    rememberedAnswerForget(id: $id) {
      id
    }
  }
`);

type Answer = MyRememberedAnswersQuery["rememberedAnswers"]["nodes"][number];

function Covered({ answer }: { answer: Answer }): ReactNode {
  const { resource, permissionType, access, exact, cwd, result } = answer;
  const t = useMessages(rememberedMessages);
  const words = useMessages(common);
  // Only an allowed prefix of an address is limited to a method.
  const method = access && result === "ALLOWED" && !exact && t.methods[access];
  const limit = permissionType === "NETWORK_ACCESS" ? method : access && words.access[access];
  const dependsOnFolder =
    permissionType === "COMMAND_LINE" || (permissionType === "FILE_ACCESS" && !resource.startsWith("/"));
  return (
    <>
      <SafeText code text={resource} limit={300} />
      <p className="hint">
        {[words.permissionType[permissionType], limit, !exact && t.prefix].filter(Boolean).join(" · ")}
      </p>
      <Arguments brief text={answer.arguments} />
      {cwd && dependsOnFolder && (
        <p className="hint">
          {t.folder} <SafeText code text={cwd} limit={300} />
        </p>
      )}
    </>
  );
}

export function RememberedAnswers(): ReactNode {
  const t = useMessages(rememberedMessages);
  const words = useMessages(common);
  const format = useFormat();
  const answers = usePaged(answersQuery, {}, (data) => data.rememberedAnswers);
  const forget = useMutation(forgetMutation);
  const [forgottenId, setForgottenId] = useState<string>();
  const empty = (
    <Empty icon={History} title={t.empty}>
      {t.emptyHint}
    </Empty>
  );
  return (
    <Section title={t.title} description={t.hint}>
      <ErrorNotice error={forget.error} />
      <Await query={answers} empty={empty}>
        {(rows) => (
          <Table
            label={t.title}
            rows={rows}
            rowKey={(answer) => answer.id}
            columns={[
              {
                header: t.covers,
                cell: (answer) => <Covered answer={answer} />,
              },
              { header: t.answer, cell: (answer) => <ResultBadge result={answer.result} /> },
              {
                header: t.holdsFor,
                cell: ({ caller, scope }) => (
                  <>
                    {scope === "USER" ? t.allAgents : <SafeText text={caller?.name ?? ""} />}
                    {scope === "CONVERSATION" && <p className="hint">{t.oneConversation}</p>}
                  </>
                ),
              },
              { header: t.expires, cell: (answer) => format.dateTime(answer.expiresAt) },
              {
                header: words.actions,
                actions: true,
                cell: ({ id }) => (
                  <StillButton
                    size="small"
                    busy={id === forgottenId && !forget.error}
                    onClick={() => {
                      setForgottenId(id);
                      void forget.run({ id });
                    }}
                  >
                    {t.forget}
                  </StillButton>
                ),
              },
            ]}
          />
        )}
      </Await>
    </Section>
  );
}
