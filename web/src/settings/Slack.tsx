import type { ReactNode } from "react";
import { useMutation, useQuery } from "../api";
import { usePolling } from "../api/polling";
import { graphql } from "../gql";
import type { MySlackLinkQuery } from "../gql/graphql";
import { useFormat, useMessages } from "../i18n";
import { Await, Button, CodeBlock, ErrorNotice, Facts, Notice, SafeText, Section, StillButton } from "../ui";
import { slackMessages } from "./slackMessages";

const linkQuery = graphql(`
  query MySlackLink {
    slackEnabled
    slackLink {
      id
      confirmedAt
      account {
        memberId
        memberName
        workspaceId
        workspaceName
      }
    }
  }
`);

const startMutation = graphql(`
  mutation StartSlackLink {
    slackLinkStart {
      command
      link {
        id
      }
    }
  }
`);

const confirmMutation = graphql(`
  mutation ConfirmSlackLink($id: ID!) {
    slackLinkConfirm(id: $id) {
      id
    }
  }
`);

const unlinkMutation = graphql(`
  mutation UnlinkSlack {
    slackUnlink
  }
`);

type Link = NonNullable<MySlackLinkQuery["slackLink"]>;

export function SlackSettings(): ReactNode {
  const t = useMessages(slackMessages);
  const query = useQuery(linkQuery, {});
  usePolling(query, ({ slackLink }) => !!slackLink && !slackLink.confirmedAt);
  return (
    <Section title={t.title} description={t.hint}>
      <Await query={query}>
        {({ slackEnabled, slackLink: link }) => (
          <>
            {!slackEnabled && <Notice>{t.notSetUp}</Notice>}
            {link?.account ? (
              <Account link={link} account={link.account} />
            ) : (
              slackEnabled && <Start linkId={link?.id} loading={query.loading} />
            )}
          </>
        )}
      </Await>
    </Section>
  );
}

function Start({ linkId, loading }: { linkId: string | undefined; loading: boolean }): ReactNode {
  const t = useMessages(slackMessages);
  const start = useMutation(startMutation);
  const started = start.data?.slackLinkStart;
  if (started && started.link.id === linkId) {
    return (
      <>
        <p>{t.send}</p>
        <CodeBlock copy text={started.command} />
        <Notice tone="accent">{t.waiting}</Notice>
      </>
    );
  }
  return (
    <>
      <ErrorNotice error={start.error} />
      {started && !loading && <Notice tone="warning">{t.lapsed}</Notice>}
      <div className="row">
        <Button variant="primary" busy={start.busy} onClick={() => void start.run({})}>
          {t.start}
        </Button>
      </div>
    </>
  );
}

function Account({ link, account }: { link: Link; account: NonNullable<Link["account"]> }): ReactNode {
  const t = useMessages(slackMessages);
  const format = useFormat();
  const confirm = useMutation(confirmMutation);
  const unlink = useMutation(unlinkMutation);
  const { id, confirmedAt } = link;
  return (
    <>
      <ErrorNotice error={confirm.error ?? unlink.error} />
      {!confirmedAt && <Notice tone="warning">{t.check}</Notice>}
      <Facts
        facts={[
          [t.account, <SafeText key="member" text={`@${account.memberName} (${account.memberId})`} />],
          [t.workspace, <SafeText key="workspace" text={`${account.workspaceName} (${account.workspaceId})`} />],
          [t.since, confirmedAt && format.dateTime(confirmedAt)],
        ]}
      />
      <div className="row">
        {!confirmedAt && (
          <StillButton variant="primary" busy={confirm.busy} onClick={() => void confirm.run({ id })}>
            {t.confirm}
          </StillButton>
        )}
        <StillButton busy={unlink.busy} onClick={() => void unlink.run({})}>
          {confirmedAt ? t.unlink : t.notMe}
        </StillButton>
      </div>
    </>
  );
}
