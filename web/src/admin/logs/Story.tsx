import { MessagesSquare } from "lucide-react";
import type { ReactNode } from "react";
import { usePaged } from "../../api";
import { graphql } from "../../gql";
import type { AdminAuditEntryFragment as Entry, AuditFilter } from "../../gql/graphql";
import { useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { Arguments, Await, Empty, MoreActions, Reason, ResultBadge, SafeText, Section } from "../../ui";
import { Name } from "../parts/names";
import { EntryDetails } from "./EntryDialog";
import { messages } from "./messages";
import { Ran } from "./Ran";
import { Timestamp } from "./Timestamp";

const storyQuery = graphql(`
  query AdminStory($filter: AuditFilter, $after: String) {
    auditFeed(filter: $filter, after: $after) {
      nodes {
        ...AdminAuditEntry
      }
      pageInfo {
        hasNextPage
        endCursor
      }
    }
  }
`);

type Call = [Entry, ...Entry[]];

/** Puts each check together with the answers to its request and with its report. */
function callsOf(entries: Entry[]): Call[] {
  const calls: Call[] = [];
  const [asking, byEntry] = [new Map<string, Call>(), new Map<string, Call>()];
  for (const entry of entries) {
    const request = entry.outcome ? undefined : entry.requestId;
    // What ran in a checked call's place is shown as a call of its own.
    const earlier =
      entry.flag === "CHANGED" ? undefined : (byEntry.get(entry.checkId ?? "") ?? asking.get(request ?? ""));
    const call: Call = earlier ?? [entry];
    if (earlier) earlier.push(entry);
    else calls.push(call);
    byEntry.set(entry.id, call);
    if (request && entry.result === "ASK_USER") asking.set(request, call);
    else if (request) asking.delete(request);
  }
  return calls;
}

/** One conversation's calls, oldest first. */
export function Story({ filter }: { filter: AuditFilter }): ReactNode {
  const t = useMessages(messages);
  const entries = usePaged(storyQuery, { filter: { ...filter, includeReports: true } }, (data) => data.auditFeed);
  const empty = (
    <Empty icon={MessagesSquare} title={t.noEntries}>
      {t.widen}
    </Empty>
  );
  return (
    <Section title={t.story}>
      <Await query={entries} empty={empty}>
        {(rows) => (
          <ol className="story" aria-label={t.story}>
            {callsOf(rows).map((call) => (
              <StoryCall key={call[0].id} call={call} />
            ))}
          </ol>
        )}
      </Await>
    </Section>
  );
}

function StoryCall({ call }: { call: Call }): ReactNode {
  const words = useMessages(common);
  const [first] = call;
  return (
    <li>
      <div>
        <SafeText code text={first.resource} limit={400} />
        <MoreActions of={first} />
      </div>
      <Arguments brief text={first.arguments} />
      <p className="hint">
        {words.permissionType[first.permissionType]}
        {first.access && ` · ${words.access[first.access]}`} · <SafeText text={first.caller?.name ?? first.callerId} />{" "}
        · <Name kind="user" id={first.userId} />
      </p>
      {call.map((entry) => (
        <div key={entry.id} className="story-step">
          <Timestamp time={entry.timestamp} />
          <div className="grow">{entry.outcome ? <Ran entry={entry} /> : <Answer entry={entry} />}</div>
          <EntryDetails entry={entry} />
        </div>
      ))}
    </li>
  );
}

function Answer({ entry }: { entry: Entry }): ReactNode {
  const words = useMessages(common);
  return (
    <>
      <ResultBadge result={entry.result} /> {words.stage[entry.decidedBy]}
      {entry.answeredByUserId && (
        <>
          {" · "}
          <Name kind="user" id={entry.answeredByUserId} />
        </>
      )}{" "}
      <span className="hint">
        <Reason text={entry.reason} limit={200} />
      </span>
    </>
  );
}
