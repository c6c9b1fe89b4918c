import type { ReactNode } from "react";
import type { Paged } from "../api/queries.ts";
import { Button } from "./button.tsx";
import { Loaded } from "./states.tsx";

export interface Column<Row> {
  title: string;
  cell(row: Row): ReactNode;
  /** In pixels. Columns without one share the rest. */
  width?: number;
  /** Names the row, and links to it if rows have links. */
  main?: boolean;
  /** Left out where room is short. */
  extra?: boolean;
  end?: boolean;
  /** Repeats the title beside the value on a phone, where there is no header. */
  labelled?: boolean;
}

interface TableProps<Row> {
  label: string;
  columns: Array<Column<NoInfer<Row>> | false>;
  rowKey(row: Row): string;
  link?(row: Row): string | undefined;
  empty?: ReactNode;
}

export function Table<Row>({
  label,
  columns,
  rows,
  rowKey,
  link,
  empty,
}: TableProps<Row> & { rows: Row[] }): ReactNode {
  if (rows.length === 0) return empty;
  const shown = columns.filter((column) => column !== false);
  return (
    <div className="table">
      <table aria-label={label}>
        <thead>
          <tr>
            {shown.map(({ title, width, extra, end }) => (
              <th key={title} scope="col" style={{ width }} data-extra={extra} data-end={end}>
                {title || <span className="unseen">Actions</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={rowKey(row)}>
              {shown.map(({ title, cell, main, extra, end, labelled }) => (
                <td
                  key={title}
                  data-main={main}
                  data-extra={extra}
                  data-end={end}
                  data-label={labelled ? title : undefined}
                >
                  {main && link?.(row) ? (
                    <a className="row-link" href={link(row)}>
                      {cell(row)}
                    </a>
                  ) : (
                    cell(row)
                  )}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Pager({ pages: { previous, next } }: { pages: Paged<unknown> }): ReactNode {
  if (!previous && !next) return null;
  return (
    <div className="card-foot">
      <Button small disabled={!previous} onClick={previous}>
        Previous
      </Button>
      <Button small disabled={!next} onClick={next}>
        Next
      </Button>
    </div>
  );
}

export function PagedTable<Row>({ pages, ...table }: TableProps<Row> & { pages: Paged<Row> }): ReactNode {
  return (
    <>
      <Loaded query={pages.query}>{({ data }) => <Table {...table} rows={data} />}</Loaded>
      <Pager pages={pages} />
    </>
  );
}

/** A cell of two lines. */
export function Named({ name, note }: { name: string; note?: ReactNode }): ReactNode {
  return (
    <>
      <span className="clip" title={name}>
        {name}
      </span>
      {note && <span className="clip note">{note}</span>}
    </>
  );
}
