import "./chart.css";
import { type ReactNode, useContext, useState } from "react";
import { useQuery } from "../../api";
import { graphql } from "../../gql";
import type { AuditCount, AuditFilter } from "../../gql/graphql";
import { LanguageContext, languageTags, useFormat, useMessages } from "../../i18n";
import { common } from "../../i18n/common";
import { Await, Button, Section, Table } from "../../ui";
import { messages as shared } from "../messages";
import { spanMs } from "../parts/time";
import { messages } from "./messages";

const countsQuery = graphql(`
  query AdminAuditCounts($filter: AuditFilter, $bucketSeconds: Int!) {
    auditCounts(filter: $filter, bucketSeconds: $bucketSeconds) {
      start
      allowed
      denied
      asked
    }
  }
`);

const series = [
  ["allowed", "ALLOWED"],
  ["asked", "ASK_USER"],
  ["denied", "DENIED"],
] as const;
const mostBars = 42;
const minute = 60_000;
const barWidths = [1, 2, 5, 15, 30, 60, 180, 360, 720, 1440, 7 * 1440, 30 * 1440].map((minutes) => minutes * minute);
const longestSpan = mostBars * spanMs.month;

const totalOf = (count: AuditCount): number => count.allowed + count.asked + count.denied;

/** The server leaves empty spans out, and starts each at a multiple of its width. */
function withEmptySpans(counts: AuditCount[], from: number, to: number, width: number): AuditCount[] {
  const byStart = new Map(counts.map((count) => [Date.parse(count.start), count]));
  const end = Math.max(to, ...Array.from(byStart.keys(), (start) => start + 1));
  const spans: AuditCount[] = [];
  for (let start = from - (from % width); start < end; start += width)
    spans.push(byStart.get(start) ?? { start: new Date(start).toISOString(), allowed: 0, asked: 0, denied: 0 });
  return spans;
}

/** A round top for the axis, whose half is whole. */
function axisTop(highest: number): number {
  const unit = 2 * 10 ** Math.max(0, Math.floor(Math.log10(highest / 2)));
  return Math.max(2, Math.ceil(highest / unit) * unit);
}

interface ChartProps {
  filter: AuditFilter;
  now: number;
  onZoom: (since: string, until: string) => void;
}

export function DecisionChart({ filter, now, onZoom }: ChartProps): ReactNode {
  const t = useMessages(messages);
  const format = useFormat();
  const [asTable, setAsTable] = useState(false);
  const to = filter.until ? Date.parse(filter.until) : now;
  const from = Math.max(filter.since ? Date.parse(filter.since) : to - spanMs.month, to - longestSpan);
  const width = barWidths.find((candidate) => (to - from) / candidate <= mostBars) ?? spanMs.month;
  const query = useQuery(countsQuery, {
    filter: { ...filter, since: new Date(from).toISOString() },
    bucketSeconds: width / 1000,
  });
  const zoom = ({ start }: AuditCount): void => onZoom(start, new Date(Date.parse(start) + width).toISOString());
  const toggle = (
    <Button size="small" onClick={() => setAsTable(!asTable)}>
      {asTable ? t.asChart : t.asTable}
    </Button>
  );
  return (
    <Section title={t.chart} description={t.chartSpan(format.dateTime(from), format.dateTime(to))} actions={toggle}>
      <div className="chart-space stack">
        <Await query={query}>
          {({ auditCounts }) => (
            <>
              <Totals counts={auditCounts} />
              {asTable ? (
                <CountTable counts={auditCounts} onZoom={zoom} />
              ) : (
                <Bars spans={withEmptySpans(auditCounts, from, to, width)} width={width} onZoom={zoom} />
              )}
            </>
          )}
        </Await>
      </div>
    </Section>
  );
}

function Totals({ counts }: { counts: AuditCount[] }): ReactNode {
  const words = useMessages(common);
  const format = useFormat();
  return (
    <dl className="chart-totals">
      {series.map(([key, result]) => (
        <div key={key} className={`result-${result}`}>
          <dt>{words.result[result]}</dt>
          <dd>{format.number(counts.reduce((sum, count) => sum + count[key], 0))}</dd>
        </div>
      ))}
    </dl>
  );
}

function Bars({
  spans,
  width,
  onZoom,
}: {
  spans: AuditCount[];
  width: number;
  onZoom: (span: AuditCount) => void;
}): ReactNode {
  const t = useMessages(messages);
  const words = useMessages(common);
  const format = useFormat();
  const tag = languageTags[useContext(LanguageContext)];
  const top = axisTop(Math.max(1, ...spans.map(totalOf)));
  const tick = (start: string): string =>
    width > spanMs.hour
      ? new Date(start).toLocaleDateString(tag, { month: "short", day: "numeric" })
      : format.time(start);
  const describe = (span: AuditCount): string =>
    [
      format.dateTime(span.start),
      ...series.map(([key, result]) => `${words.result[result]} ${format.number(span[key])}`),
    ].join("\n");
  const tickEvery = Math.max(1, Math.round(spans.length / 4));
  return (
    <div className="chart" role="img" aria-label={t.chartLabel}>
      <div className="chart-axis">
        {[top, top / 2, 0].map((value) => (
          <span key={value}>{format.number(value)}</span>
        ))}
      </div>
      <div className="chart-bars">
        {spans.map((span, index) => (
          <div key={span.start} className="chart-bar" title={describe(span)} onClick={() => onZoom(span)}>
            {series.map(
              ([key, result]) =>
                span[key] > 0 && (
                  <div key={key} className={`result-${result}`} style={{ height: `${(100 * span[key]) / top}%` }} />
                ),
            )}
            {index % tickEvery === 0 && index + tickEvery / 2 <= spans.length && (
              <span className="chart-tick">{tick(span.start)}</span>
            )}
          </div>
        ))}
      </div>
    </div>
  );
}

function CountTable({ counts, onZoom }: { counts: AuditCount[]; onZoom: (span: AuditCount) => void }): ReactNode {
  const t = useMessages(messages);
  const a = useMessages(shared);
  const words = useMessages(common);
  const format = useFormat();
  if (counts.length === 0) return <p className="hint">{t.noEntries}</p>;
  return (
    <div className="short-table">
      <Table
        label={t.chart}
        rows={counts}
        rowKey={(count) => count.start}
        columns={[
          {
            header: a.time,
            cell: (count) => (
              <Button size="small" variant="ghost" onClick={() => onZoom(count)}>
                {format.dateTime(count.start)}
              </Button>
            ),
          },
          ...series.map(([key, result]) => ({
            header: words.result[result],
            cell: (count: AuditCount) => format.number(count[key]),
          })),
        ]}
      />
    </div>
  );
}
