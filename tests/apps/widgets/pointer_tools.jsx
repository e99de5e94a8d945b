// The library that the address names, as in ?library=plotly. What it tells the page is kept in `log`.
import { ReactFlow } from "@xyflow/react";
import "@xyflow/react/dist/style.css";
import { directoryOpen, fileOpen, fileSave } from "browser-fs-access";
import { Dropzone } from "dropzone";
import * as echarts from "echarts";
import Highcharts from "highcharts";
import Plotly from "plotly.js-dist-min";
import printJS from "print-js";
import { createRoot } from "react-dom/client";
import { Bar, BarChart, Tooltip } from "recharts";

const stage = document.getElementById("stage");
const months = ["Jan", "Feb", "Mar"];
const sales = [12, 47, 31];
const log = [];
window.log = log;

function button(label, onclick) {
  stage.append(Object.assign(document.createElement("button"), { textContent: label, onclick }));
}

const libraries = {
  plotly: () => Plotly.newPlot(stage, [{ type: "bar", x: months, y: sales }]),
  "plotly-dots": () => Plotly.newPlot(stage, [{ mode: "markers", x: months, y: sales }]),
  echarts() {
    const series = [{ type: "bar", data: sales, color: "teal" }];
    const option = { animation: false, tooltip: {}, xAxis: { data: months }, yAxis: {}, series };
    echarts.init(stage, null, { renderer: "svg" }).setOption(option);
  },
  highcharts: () => Highcharts.chart(stage, { series: [{ type: "line", data: sales }] }),
  recharts: () =>
    createRoot(stage).render(
      <BarChart width={500} height={300} data={sales.map((n) => ({ n }))}>
        <Tooltip />
        <Bar dataKey="n" />
      </BarChart>,
    ),
  "react-flow"() {
    const places = { a: [0, 0], b: [0, 150], c: [350, 300] };
    const nodes = Object.entries(places).map(([id, [x, y]]) => ({
      id,
      position: { x, y },
      data: { label: id },
    }));
    const edges = ["b", "c"].map((target) => ({ id: `a${target}`, source: "a", target }));
    const onEdgeClick = (_, edge) => log.push(edge.id);
    createRoot(stage).render(
      <ReactFlow defaultNodes={nodes} defaultEdges={edges} onEdgeClick={onEdgeClick} />,
    );
  },
  "browser-fs-access"() {
    button("Open", async () => log.push(await (await fileOpen()).text()));
    button("Folder", async () =>
      log.push((await directoryOpen({ recursive: true })).map((file) => file.webkitRelativePath).sort()),
    );
    button("Save", () => fileSave(new Blob(["kept"]), { fileName: "note.txt", extensions: [".txt"] }));
  },
  "print-js": () => button("Print", () => printJS({ printable: "<p>Bill</p>", type: "raw-html" })),
  dropzone() {
    stage.textContent = "Drop files here";
    new Dropzone(stage, { url: "/files", autoProcessQueue: false }).on("addedfile", (file) =>
      log.push(file.fullPath),
    );
  },
};
libraries[new URLSearchParams(location.search).get("library")]();
