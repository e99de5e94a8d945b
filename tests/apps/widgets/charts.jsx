// The same sales in each library and kind of chart. All are bundled, and leave no global.
import Apex from "apexcharts";
import Chart from "chart.js/auto";
import * as d3 from "d3";
import * as echarts from "echarts";
import Highcharts from "highcharts";
import Plotly from "plotly.js-dist-min";
import { createRoot } from "react-dom/client";
import * as Re from "recharts";
import embed from "vega-embed";

for (const name of ["Highcharts", "Plotly"]) delete window[name];

const months = ["Jan", "Feb", "Mar"];
const sales = { North: [12, 47.5, 31], South: [8, -3, 20] };
const series = Object.entries(sales);
const long = series.flatMap(([region, all]) => all.map((n, at) => ({ month: months[at], region, sales: n })));
const wide = months.map((month, at) => ({ month, North: sales.North[at], South: sales.South[at] }));
const north = long.slice(0, 3);

function box(id) {
  const div = Object.assign(document.createElement("div"), { id, style: "width: 500px; height: 300px" });
  return document.body.appendChild(div);
}

const plotly = (id, traces, layout) => Plotly.newPlot(box(`plotly-${id}`), traces, layout);
plotly(
  "stacked",
  series.map(([name, y]) => ({ type: "bar", name, x: months, y })),
  { barmode: "relative" },
);
plotly(
  "sideways",
  series.map(([name, x]) => ({ type: "bar", orientation: "h", name, y: months, x })),
);
plotly(
  "line",
  series.map(([name, y]) => ({ name, x: months, y: new Float64Array(y) })),
);
plotly("pie", [{ type: "pie", name: "North", labels: months, values: sales.North }]);

const month = { field: "month", sort: null };
const amount = { field: "sales", type: "quantitative" };
const color = { field: "region" };
const vega = (id, renderer, mark, encoding, values = long) =>
  embed(box(`vega-${id}`), { data: { values }, mark, encoding }, { renderer, actions: false });
vega("stacked", "svg", "bar", { x: month, y: { ...amount, axis: { format: ".0f" } }, color });
vega("sideways", "canvas", "bar", { y: month, x: amount, yOffset: color, color });
vega("line", "svg", { type: "line", point: true }, { x: month, y: amount, color });
vega("area", "canvas", "area", { x: month, y: amount, color });
vega("pie", "canvas", "arc", { theta: { ...amount, title: "North" }, color: month }, north);

function chartJs(id, type, shown, options) {
  const datasets = shown.map(([label, data]) => ({ label, data }));
  const canvas = box(`chartjs-${id}`).appendChild(document.createElement("canvas"));
  new Chart(canvas, {
    type,
    data: { labels: months, datasets },
    options: { maintainAspectRatio: false, ...options },
  });
}
chartJs("stacked", "bar", series, { scales: { x: { stacked: true }, y: { stacked: true } } });
chartJs("sideways", "bar", series, { indexAxis: "y" });
chartJs(
  "line",
  "line",
  series.map(([name, all]) => [name, all.map((y, at) => ({ x: months[at], y }))]),
);
chartJs("radar", "radar", series);
chartJs("pie", "doughnut", series.slice(0, 1));

const eChart = (id, renderer, option) =>
  echarts.init(box(`echarts-${id}`), null, { renderer }).setOption(option);
const categories = { type: "category", data: months };
const bars = series.map(([name, data]) => ({ type: "bar", stack: "all", name, data }));
eChart("stacked", "canvas", { xAxis: categories, yAxis: {}, series: bars });
eChart("sideways", "svg", { yAxis: categories, xAxis: {}, series: bars });
const lines = [{ type: "line" }, { type: "line" }];
eChart("line", "canvas", {
  dataset: { source: wide },
  xAxis: { type: "category" },
  yAxis: {},
  series: lines,
});
const radar = { type: "radar", data: series.map(([name, value]) => ({ name, value })) };
eChart("radar", "canvas", { radar: { indicator: months.map((name) => ({ name })) }, series: [radar] });
const slices = north.map((row) => ({ name: row.month, value: row.sales }));
eChart("pie", "canvas", { series: [{ type: "pie", name: "North", data: slices }] });

function highchart(id, type, shown) {
  const options = {
    chart: { type },
    xAxis: { categories: months },
    plotOptions: { column: { stacking: "normal" } },
  };
  Highcharts.chart(box(`highcharts-${id}`), {
    ...options,
    series: shown.map(([name, data]) => ({ name, data })),
  });
}
highchart("stacked", "column", series);
highchart("sideways", "bar", series);
highchart("line", "line", series);
highchart("pie", "pie", [["North", north.map((row) => [row.month, row.sales])]]);

const rechart = (id, Kind, children, props) =>
  createRoot(box(`recharts-${id}`)).render(
    <Kind width={500} height={300} data={wide} {...props}>
      {children}
    </Kind>,
  );
const each = (Kind, props) => series.map(([name]) => <Kind key={name} dataKey={name} {...props} />);
const monthsAcross = <Re.XAxis key="x" dataKey="month" />;
rechart("stacked", Re.BarChart, [monthsAcross, each(Re.Bar, { stackId: "all" })]);
const sideways = [<Re.XAxis key="x" type="number" />, <Re.YAxis key="y" type="category" dataKey="month" />];
rechart("sideways", Re.BarChart, [sideways, each(Re.Bar)], { layout: "vertical" });
rechart("line", Re.LineChart, [
  monthsAcross,
  <Re.YAxis key="y" />,
  <Re.Legend key="legend" />,
  each(Re.Line),
]);
rechart("area", Re.AreaChart, [monthsAcross, each(Re.Area, { stackId: "all" })]);
rechart("radar", Re.RadarChart, [<Re.PolarAngleAxis key="axis" dataKey="month" />, each(Re.Radar)]);
rechart("pie", Re.PieChart, <Re.Pie data={wide} dataKey="North" nameKey="month" />);

function apex(id, type) {
  const options = { chart: { type, stacked: type === "bar", height: 280 }, xaxis: { categories: months } };
  new Apex(box(`apex-${id}`), {
    ...options,
    series: series.map(([name, data]) => ({ name, data })),
  }).render();
}
apex("stacked", "bar");
apex("line", "line");

const drawing = d3.select(box("d3-bars")).append("svg").attr("width", 500).attr("height", 300);
const height = d3.scaleLinear([-10, 50], [280, 0]);
drawing.append("g").attr("transform", "translate(30)").call(d3.axisLeft(height));
drawing
  .selectAll("rect")
  .data(long.map((row, at) => ({ id: 100 + at, ...row })))
  .join("rect")
  .attr("x", (row) => 40 + 100 * months.indexOf(row.month) + (row.region === "North" ? 0 : 40))
  .attr("y", (row) => height(Math.max(0, row.sales)))
  .attr("width", 35)
  .attr("height", (row) => height(0) - height(Math.abs(row.sales)))
  .attr("fill", (row) => (row.region === "North" ? "teal" : "plum"));
