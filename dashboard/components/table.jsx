import { useState } from "preact/hooks";
import { Button, Scroller } from "./basics.jsx";

const PAGE = 200;

/**
 * A table that draws its rows a page at a time.
 * @template T
 * @param {object} props
 * @param {string} props.label
 * @param {T[]} props.rows
 * @param {[string, (row: T) => import("preact").ComponentChildren][]} props.columns Headings and cells.
 */
export function Table({ label, rows, columns }) {
  const [shown, setShown] = useState(PAGE);
  return (
    <>
      <Scroller label={`${label}, as a table`}>
        <table>
          <thead>
            <tr>
              {columns.map(([heading]) => (
                <th key={heading} scope="col">
                  {heading}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.slice(0, shown).map((row, index) => (
              <tr key={index}>
                {columns.map(([heading, cell]) => (
                  <td key={heading}>{cell(row)}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      {rows.length > shown && (
        <div class="more">
          <span class="faint">
            The first {shown.toLocaleString("en")} of {rows.length.toLocaleString("en")}
          </span>
          <Button onClick={() => setShown(shown + PAGE)}>Show more</Button>
        </div>
      )}
    </>
  );
}
