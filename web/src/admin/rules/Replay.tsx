import { ArrowRight, History } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useApi } from "../../api";
import { graphql } from "../../gql";
import type { AdminReplayQuery, PolicyReplayInput } from "../../gql/graphql";
import { useFormat, useMessages } from "../../i18n";
import {
  Button,
  ErrorNotice,
  MoreActions,
  Notice,
  optionsOf,
  Reason,
  ResultBadge,
  SafeText,
  SelectField,
  Table,
} from "../../ui";
import { messages as shared } from "../messages";
import { Name } from "../parts/names";
import { isoTime, spanMs } from "../parts/time";
import { messages } from "./messages";

const replayQuery = graphql(`
  query AdminReplay($input: PolicyReplayInput!) {
    policyReplay(input: $input) {
      examined
      changed
      skipped
      truncated
      caveats
      warnings
      changes {
        caveat
        before
        after
        reason
        entry {
          id
          timestamp
          resource
          also {
            permissionType
          }
          userId
        }
      }
    }
  }
`);

type Replayed = AdminReplayQuery["policyReplay"];

export type ReplayDraft = Omit<PolicyReplayInput, "since" | "until">;

function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

interface ReplayProps {
  /** Changes with the draft, so that the outcome for an earlier one is never shown. */
  version: string;
  /** Undefined calls the replay off. */
  draft: () => Promise<ReplayDraft | undefined>;
  disabled?: boolean;
}

export function Replay({ version, draft, disabled }: ReplayProps): ReactNode {
  const t = useMessages(messages);
  const api = useApi();
  const [span, setSpan] = useState<keyof typeof t.replaySpans>("week");
  const [state, setState] = useState<{ key: string; busy?: boolean; replayed?: Replayed; error?: Error }>();
  const key = `${span}/${version}`;
  const current = state?.key === key ? state : undefined;

  async function replay(): Promise<Replayed | undefined> {
    const drafted = await draft();
    if (!drafted) return undefined;
    const input = { ...drafted, since: isoTime(api.now() - spanMs[span]) };
    return (await api.query(replayQuery, { input })).policyReplay;
  }

  async function start(): Promise<void> {
    setState({ key, busy: true });
    const outcome = await replay().then(
      (replayed) => ({ replayed }),
      (error: Error) => ({ error }),
    );
    setState((last) => (last?.key === key ? { key, ...outcome } : last));
  }

  return (
    <div className="inset stack tight">
      <div className="section-header">
        <div className="grow">
          <h3>{t.replayTitle}</h3>
          <p className="hint">{t.replayHint}</p>
        </div>
        <div className="row">
          <SelectField
            hideLabel
            label={t.replaySpan}
            options={optionsOf(t.replaySpans)}
            value={span}
            onChange={(next) => setSpan(next)}
          />
          <Button icon={History} disabled={disabled} busy={current?.busy} onClick={() => void start()}>
            {t.replay}
          </Button>
        </div>
      </div>
      <ErrorNotice error={current?.error} />
      {current?.replayed && (
        <div className="stack tight" ref={reveal}>
          <Changes replayed={current.replayed} />
        </div>
      )}
    </div>
  );
}

function Changes({
  replayed: { examined, changed, skipped, truncated, caveats, warnings, changes },
}: {
  replayed: Replayed;
}): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const format = useFormat();
  return (
    <>
      {warnings.map((warning, index) => (
        <Notice key={index} tone="warning">
          <Reason text={warning} />
        </Notice>
      ))}
      <Notice tone={changed > 0 ? "accent" : "neutral"}>
        {examined + skipped === 0 ? t.nothingToReplay : t.replayed(format.number(changed), format.number(examined))}{" "}
        {skipped > 0 && t.replaySkipped(format.number(skipped))} {truncated && t.replayTruncated}{" "}
        {changes.length < changed && t.firstChanges(changes.length)}
      </Notice>
      {caveats.map((caveat) => (
        <p key={caveat} className="hint">
          <Reason text={caveat} />
        </p>
      ))}
      {changes.length > 0 && (
        <div className="short-table">
          <Table
            label={t.replayChanges}
            rows={changes}
            rowKey={({ entry }) => entry.id}
            columns={[
              {
                header: a.resource,
                cell: ({ entry, after, reason, caveat }) => (
                  <>
                    <SafeText code text={entry.resource} limit={160} />
                    <MoreActions of={entry} />
                    {after === "ASK_USER" && (
                      <p className="hint">
                        <Reason text={reason} limit={200} />
                      </p>
                    )}
                    {caveat && (
                      <p className="hint">
                        <Reason text={caveat} />
                      </p>
                    )}
                  </>
                ),
              },
              {
                header: a.user,
                cell: ({ entry }) => (
                  <>
                    <Name kind="user" id={entry.userId} />
                    <p className="hint nowrap">{format.dateTime(entry.timestamp)}</p>
                  </>
                ),
              },
              {
                header: t.change,
                cell: ({ before, after }) => (
                  <span className="row unbroken">
                    <ResultBadge result={before} />
                    <ArrowRight role="img" aria-label={t.becomes} />
                    <ResultBadge result={after} />
                  </span>
                ),
              },
            ]}
          />
        </div>
      )}
    </>
  );
}
