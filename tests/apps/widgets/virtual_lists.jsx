// Shows `rows` in the library that the query names. A grid shows `shown` of the fields; a list, sku and city.
import "@lit-labs/virtualizer";
import "@vaadin/grid";
import { DataGrid as MuiGrid } from "@mui/x-data-grid";
import { defineCustomElement as defineRevoGrid } from "@revolist/revogrid/standalone/revo-grid.js";
import { useVirtualizer } from "@tanstack/react-virtual";
import Clusterize from "clusterize.js";
import DataTable from "datatables.net-dt";
import "datatables.net-scroller-dt";
import * as Fixed from "fixed-data-table-2";
import { Grid as GridJs } from "gridjs";
import { html } from "lit";
import { VirtualTable } from "rc-table";
import { useRef } from "react";
import BaseTable from "react-base-table";
import ReactDataGrid from "react-data-grid";
import { createRoot } from "react-dom/client";
import * as Virtualized from "react-virtualized";
import { Virtuoso } from "react-virtuoso";
import { FixedSizeGrid, FixedSizeList } from "react-window";
import * as Suite from "rsuite-table";
import { SlickGrid } from "slickgrid";
import ToastGrid from "tui-grid";
import { VList } from "virtua";
import { createApp, h } from "vue";
import { RecycleScroller } from "vue-virtual-scroller";
import { w2grid } from "w2ui/w2ui-2.0.es6.min.js";

const STYLES = {
  clusterize: ["clusterize.js/clusterize.css"],
  datatables: [
    "datatables.net-dt/css/dataTables.dataTables.css",
    "datatables.net-scroller-dt/css/scroller.dataTables.css",
  ],
  "fixed-data-table": ["fixed-data-table-2/dist/fixed-data-table.css"],
  gridjs: ["gridjs/dist/theme/mermaid.css"],
  "rc-table": ["rc-table/assets/index.css"],
  "react-base-table": ["react-base-table/dist/styles.css"],
  "react-data-grid": ["react-data-grid/lib/styles.css"],
  "react-virtualized": ["react-virtualized/dist/styles.css"],
  rsuite: ["rsuite-table/dist/css/rsuite-table.css"],
  slickgrid: ["slickgrid/dist/styles/css/slick.grid.css"],
  "toast-ui": ["tui-grid/dist/tui-grid.css"],
  "vue-virtual-scroller": ["vue-virtual-scroller/dist/vue-virtual-scroller.css"],
  w2ui: ["w2ui/w2ui-2.0.min.css"],
};

const fields = ["sku", "city", "qty", ..."abcdefgh"];
const rows = [...Array(250).keys()].map((n) => ({
  id: n,
  sku: `S${n}`,
  city: ["Oslo", "Lima", "Pune"][n % 3],
  qty: (n * 7) % 53,
  ...Object.fromEntries([..."abcdefgh"].map((field) => [field, field + n])),
}));
const box = document.getElementById("stock");
const show = (element) => createRoot(box).render(element);
const label = (row) => `${row.sku} ${row.city}`;

/** Makes a column of each of the first fields, and notes them for the test. */
function columns(count, make) {
  window.shown = fields.slice(0, count);
  return window.shown.map(make);
}

function custom(tag, properties, inner = "") {
  box.innerHTML = `<${tag} style="height: 400px">${inner}</${tag}>`;
  Object.assign(box.firstChild, properties);
}

function TanStackTable() {
  const port = useRef();
  const shared = { getScrollElement: () => port.current };
  const down = useVirtualizer({ ...shared, count: rows.length, estimateSize: () => 33, overscan: 3 });
  const across = useVirtualizer({ ...shared, horizontal: true, count: 11, estimateSize: () => 200 });
  const drawn = across.getVirtualItems();
  const cells = (Cell, textOf) => [
    <td key="space" style={{ width: drawn[0]?.start ?? 0 }} />,
    ...drawn.map(({ index }) => (
      <Cell key={index} style={{ width: 198 }}>
        {textOf(fields[index])}
      </Cell>
    )),
  ];
  return (
    <div ref={port} style={{ height: 400, width: 800, overflow: "auto" }}>
      <table style={{ display: "grid", width: 2200 }}>
        <thead style={{ display: "grid", position: "sticky", top: 0, zIndex: 1 }}>
          <tr style={{ display: "flex" }}>{cells("th", (field) => field)}</tr>
        </thead>
        <tbody style={{ display: "grid", height: down.getTotalSize(), position: "relative" }}>
          {down.getVirtualItems().map(({ index, start }) => (
            <tr key={index} style={{ display: "flex", position: "absolute", height: 33, top: start }}>
              {cells("td", (field) => rows[index][field])}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

const LIBRARIES = {
  clusterize() {
    const titles = columns(2, (field) => `<th>${field}</th>`).join("");
    box.innerHTML = `<table><thead>${titles}</thead></table>
      <div id="port" class="clusterize-scroll"><table><tbody id="body"></tbody></table></div>`;
    const lines = rows.map((row) => `<tr><td>${row.sku}</td><td>${row.city}</td></tr>`);
    new Clusterize({ rows: lines, scrollId: "port", contentId: "body", rows_in_block: 15 });
  },
  datatables() {
    box.innerHTML = '<table class="display nowrap" style="width: 100%"></table>';
    const options = { ordering: false, deferRender: true, scrollY: 250, scroller: true };
    new DataTable(box.firstChild, {
      ...options,
      data: rows,
      columns: columns(3, (data) => ({ data, title: data })),
    });
  },
  "fixed-data-table"() {
    const { Cell, Column, Table } = Fixed;
    const column = (field) => (
      <Column
        key={field}
        width={200}
        header={<Cell>{field}</Cell>}
        cell={({ rowIndex }) => <Cell>{rows[rowIndex][field]}</Cell>}
      />
    );
    show(
      <Table rowHeight={30} rowsCount={rows.length} width={900} height={400} headerHeight={30}>
        {columns(3, column)}
      </Table>,
    );
  },
  gridjs() {
    const data = rows.map((row) => [row.sku, row.city, row.qty]);
    new GridJs({ columns: columns(3, (field) => field), data, pagination: { limit: 50 } }).render(box);
  },
  "lit-virtualizer"() {
    const renderItem = (row) => html`<div style="width: 100%; padding: 6px">${label(row)}</div>`;
    custom("lit-virtualizer", { scroller: true, items: rows, renderItem });
  },
  mui() {
    box.style.height = "450px";
    show(<MuiGrid rows={rows} columns={columns(11, (field) => ({ field, width: 250 }))} />);
  },
  "rc-table"() {
    const all = columns(3, (title) => ({ title, dataIndex: title, width: 300 }));
    show(<VirtualTable data={rows} rowKey="id" scroll={{ x: 900, y: 300 }} columns={all} />);
  },
  "react-base-table"() {
    const all = columns(11, (key) => ({ key, dataKey: key, title: key, width: 150, frozen: key === "sku" }));
    show(<BaseTable fixed width={800} height={400} data={rows} columns={all} />);
  },
  "react-data-grid"() {
    const all = columns(11, (key) => ({ key, name: key, width: 250, frozen: key === "sku" }));
    show(<ReactDataGrid rows={rows} columns={all} />);
  },
  "react-virtualized"() {
    const { Column, Table } = Virtualized;
    const sizes = { width: 600, height: 300, headerHeight: 20, rowHeight: 30 };
    const all = columns(3, (field) => <Column key={field} label={field} dataKey={field} width={200} />);
    show(
      <Table {...sizes} rowCount={rows.length} rowGetter={({ index }) => rows[index]}>
        {all}
      </Table>,
    );
  },
  "react-window"() {
    const item = ({ index, style }) => (
      <div className={index % 2 ? "odd" : "even"} style={style}>
        {label(rows[index])}
      </div>
    );
    show(
      <FixedSizeList height={300} width={400} itemCount={rows.length} itemSize={35}>
        {item}
      </FixedSizeList>,
    );
  },
  "react-window-grid"() {
    const sizes = { height: 300, width: 600, rowHeight: 35, columnWidth: 150 };
    const cell = ({ rowIndex, columnIndex, style }) => (
      <div style={style}>{rows[rowIndex][fields[columnIndex]]}</div>
    );
    show(
      <FixedSizeGrid {...sizes} rowCount={rows.length} columnCount={columns(11, String).length}>
        {cell}
      </FixedSizeGrid>,
    );
  },
  revogrid() {
    defineRevoGrid();
    custom("revo-grid", { columns: columns(11, (prop) => ({ prop, name: prop, size: 250 })), source: rows });
  },
  rsuite() {
    const { Cell, Column, HeaderCell, Table } = Suite;
    const column = (field) => (
      <Column key={field} width={200}>
        <HeaderCell>{field}</HeaderCell>
        <Cell dataKey={field} />
      </Column>
    );
    show(
      <Table virtualized height={400} data={rows}>
        {columns(3, column)}
      </Table>,
    );
  },
  slickgrid() {
    box.style.cssText = "height: 400px; width: 900px";
    const all = columns(11, (field) => ({ id: field, name: field, field, width: 250 }));
    new SlickGrid(box, rows, all, { enableColumnReorder: false, frozenColumn: 0 });
  },
  tanstack() {
    columns(11, String);
    show(<TanStackTable />);
  },
  "toast-ui"() {
    const all = columns(11, (name) => ({ name, header: name, width: 250 }));
    const options = { usageStatistics: false, bodyHeight: 350, columnOptions: { frozenCount: 1 } };
    new ToastGrid({ ...options, el: box, data: rows, columns: all });
  },
  vaadin() {
    const column = (field) =>
      `<vaadin-grid-column width="200px" header="${field}" path="${field}"></vaadin-grid-column>`;
    custom("vaadin-grid", { items: rows }, columns(11, column).join(""));
  },
  virtua() {
    const item = (row) => (
      <div key={row.id} style={{ height: 24 + ((row.id * 17) % 60) }}>
        {label(row)}
      </div>
    );
    show(<VList style={{ height: 400 }}>{rows.map(item)}</VList>);
  },
  virtuoso() {
    const item = (n, row) => <div style={{ padding: 4 + ((n * 13) % 30) }}>{label(row)}</div>;
    show(<Virtuoso useWindowScroll data={rows} itemContent={item} />);
  },
  "vue-virtual-scroller"() {
    const options = { items: rows, itemSize: 32, style: "height: 400px" };
    createApp({
      render: () => h(RecycleScroller, options, { default: ({ item }) => h("div", label(item)) }),
    }).mount(box);
  },
  w2ui() {
    box.style.height = "400px";
    const records = rows.map((row) => ({ ...row, recid: row.id + 1 }));
    new w2grid({
      name: "stock",
      box,
      records,
      columns: columns(3, (field) => ({ field, text: field, size: "200px" })),
    });
  },
};

const name = location.search.slice(1);
const styled = (STYLES[name] ?? []).map(
  (path) =>
    new Promise((onload) => {
      const link = Object.assign(document.createElement("link"), { rel: "stylesheet", onload });
      link.href = `node_modules/${path}`;
      document.head.append(link);
    }),
);
window.rows = rows;
Promise.all(styled).then(LIBRARIES[name]);
