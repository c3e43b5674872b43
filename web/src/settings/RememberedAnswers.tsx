import { History } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useMutation, usePaged } from "../api";
import { graphql } from "../gql";
import { useFormat, useMessages } from "../i18n";
import { common } from "../i18n/common";
import { Await, Empty, ErrorNotice, ResultBadge, SafeText, Section, StillButton, Table } from "../ui";
import { rememberedMessages } from "./messages";

const answersQuery = graphql(`
  query MyRememberedAnswers($after: String) {
    rememberedAnswers(after: $after) {
      nodes {
        id
        scope
        permissionType
        resource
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
                cell: ({ resource, permissionType, access, exact, cwd, result }) => (
                  <>
                    <SafeText code text={resource} limit={300} />
                    <p className="hint">
                      <SafeText
                        text={[
                          words.permissionType[permissionType],
                          // Only an allowed prefix of an address is limited to reading or sending.
                          (permissionType !== "NETWORK_ACCESS" || (result === "ALLOWED" && !exact)) &&
                            access &&
                            words.access[access],
                          !exact && t.prefix,
                          cwd,
                        ]
                          .filter(Boolean)
                          .join(" · ")}
                      />
                    </p>
                  </>
                ),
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
