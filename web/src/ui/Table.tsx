import type { ReactNode } from "react";

export interface Column<Row> {
  header: string;
  cell: (row: Row, index: number) => ReactNode;
  /** A column of buttons: narrow, at the end, with its header for screen readers alone. */
  actions?: boolean;
}

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  rowKey: (row: Row) => string;
}

/** On a phone each row becomes a block, with the headers as labels. */
export function Table<Row>({ label, columns, rows, rowKey }: TableProps<Row>): ReactNode {
  return (
    <div className="table-frame" role="group" aria-label={label} tabIndex={0}>
      <table className="table" aria-label={label}>
        <thead>
          <tr>
            {columns.map(({ header, actions }) => (
              <th key={header} scope="col">
                <span className={actions ? "visually-hidden" : undefined}>{header}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={rowKey(row)}>
              {columns.map(({ header, cell, actions }) => (
                <td
                  key={header}
                  className={actions ? "table-actions" : undefined}
                  data-label={actions ? undefined : header}
                >
                  <div>{cell(row, index)}</div>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
