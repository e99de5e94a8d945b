// Reads the chart objects of Plotly, Chart.js, ECharts, Highcharts and ApexCharts.
// Series that are switched off are left out.
import { isoDate, labelText, numberOrText } from "./values.js";

/** @typedef {import("../chart.js").Library} Library @typedef {import("../chart.js").Point} Point */

const page = /** @type {any} */ (window);

/** One reading from each series' points, where null means that they cannot be given.
 * @param {any[]} series @param {(one: any) => string} nameOf
 * @param {(one: any, name: string) => Point[] | null} pointsOf @param {any} title */
function reading(series, nameOf, pointsOf, title) {
  const found = series.map((one) => pointsOf(one, nameOf(one)));
  const omitted = series.filter((_, at) => !found[at]).map((one) => nameOf(one) || "a series");
  return { title, points: found.flatMap((points) => points ?? []), omitted };
}

/** @param {string} name @param {ArrayLike<any>} values @param {(at: number) => any} labelAt @returns {Point[]} */
function column(name, values, labelAt) {
  return Array.from(values, (value, at) => [name, labelText(labelAt(at)), numberOrText(value)]);
}

/** @type {Library} */
const plotly = {
  box: (drawing) => drawing.closest(".js-plotly-plot"),
  key: "",
  find: (box) => box,
  fits: () => true,
  read(plot) {
    const traces = (plot._fullData ?? []).filter((/** @type {any} */ trace) => trace.visible === true);
    const nameOf = (/** @type {any} */ trace) => (traces.length > 1 ? trace.name : (trace._input.name ?? ""));
    const pointsOf = (/** @type {any} */ trace, /** @type {string} */ name) =>
      plotlyPoints(trace, name, plot.calcdata[trace.index]);
    return reading(traces, nameOf, pointsOf, plot.layout.title?.text);
  },
};

/** @param {any} trace @param {string} name @param {any[]} computed @returns {Point[] | null} */
function plotlyPoints(trace, name, computed) {
  const { type } = trace;
  const along = (/** @type {string} */ axis) => (/** @type {number} */ at) => {
    const labels = trace[axis];
    if (Array.isArray(labels?.[0])) return labels.map((/** @type {any[]} */ level) => level[at]).join(" / ");
    if (labels) return labels[at];
    const start = trace[`${axis}0`] ?? 0;
    const step = at * (trace[`d${axis}`] ?? 1);
    return typeof start === "number" ? start + step : isoDate(new Date(start).getTime() + step);
  };
  const [base, value] = trace.orientation === "h" ? ["y", "x"] : ["x", "y"];
  if (/^(bar|scatter|scattergl|funnel)$/.test(type) && trace[value]) {
    // Dots may be set out sideways with no `orientation`.
    const sideways = Number.isNaN(Number(trace[value][0] ?? 0)) && trace[base];
    return column(name, trace[sideways ? base : value], along(sideways ? value : base));
  }
  if (/^(pie|funnelarea)$/.test(type))
    return computed.filter((one) => !one.hidden).map((one) => [name, one.label, one.v]);
  if (type === "histogram") {
    const bin = (/** @type {any} */ one) => (one.ph0 === one.ph1 ? one.p : `${one.ph0} to ${one.ph1}`);
    const numeric = typeof trace[base]?.[0] === "number";
    return numeric ? computed.map((one) => [name, bin(one), one.s]) : null;
  }
  if (/polar/.test(type) && trace.r) return column(name, trace.r, along("theta"));
  if (/^(sunburst|treemap|icicle)$/.test(type) && trace.values)
    return column(name, trace.values, along("labels"));
  if (/^choropleth/.test(type)) return column(name, trace.z, along("locations"));
  if (type === "indicator") return [[name, trace.title?.text ?? "", trace.value]];
  if (/^(ohlc|candlestick)$/.test(type)) {
    return ["open", "high", "low", "close"].flatMap((part) =>
      column(`${name} ${part}`, trace[part], along("x")),
    );
  }
  if (type !== "heatmap" || !trace.z[0]?.length || trace.transpose) return null;
  return [...trace.z].flatMap((row, at) => column(along("y")(at), row, along("x")));
}

/** @type {Library} */
const chartJs = {
  box: (drawing) => ("$chartjs" in drawing ? drawing : null),
  key: "canvas",
  find: (canvas) => page.Chart?.getChart?.(canvas),
  fits: (chart) => chart.getDatasetMeta,
  read(chart) {
    const { datasets } = chart.data;
    const shown = [...datasets.keys()].filter((index) => chart.isDatasetVisible(index));
    const title = (chart.options.plugins?.title ?? chart.options.title)?.text;
    return reading(
      shown,
      (index) => datasets[index].label ?? "",
      (index, name) => chartJsPoints(chart, index, name),
      title,
    );
  },
};

/** @param {any} chart @param {number} index @param {string} name @returns {Point[] | null} */
function chartJsPoints(chart, index, name) {
  const { data: marks, controller, iScale, vScale } = chart.getDatasetMeta(index);
  const { labels, datasets } = chart.data;
  const places = [...marks.keys()].filter((at) => chart.getDataVisibility?.(at) ?? true);
  /** @type {Point[]} */
  const points = places.map((at) => {
    const given = datasets[index].data[at];
    const parsed = controller.getParsed?.(at) ?? given;
    if (!(parsed instanceof Object)) return [name, labels[at], numberOrText(parsed)];
    if (!iScale || !vScale || "r" in parsed)
      return [name, parsed.x ?? parsed.t ?? labels[at], parsed.y ?? parsed.r];
    const place = parsed[iScale.axis];
    const label =
      iScale.type === "category"
        ? iScale.getLabelForValue(place)
        : /^time/.test(iScale.type)
          ? isoDate(place)
          : place;
    return [name, label, Array.isArray(given) && parsed._custom ? given.join(" to ") : parsed[vScale.axis]];
  });
  const type = datasets[index].type ?? chart.config.type;
  return /^(bar|horizontalBar|line|pie|doughnut|polarArea|radar|scatter|bubble)$/.test(type) ? points : null;
}

/** @type {Library} */
const echarts = {
  box: (drawing) => drawing.closest("[_echarts_instance_]"),
  key: "_dom",
  find: (box) => page.echarts?.getInstanceByDom?.(box),
  fits: (chart) => chart.getOption && !chart.isDisposed(),
  read(chart) {
    const model = chart.getModel();
    /** @type {any[]} */
    const shown = [];
    model?.eachSeries((/** @type {any} */ series) => shown.push(series));
    // A series without a name gets one with a NUL in it.
    const nameOf = (/** @type {any} */ series) => (series.name.includes("\0") ? "" : series.name);
    return reading(shown, nameOf, echartsPoints, model?.getComponent("title")?.get("text"));
  },
};

/** @param {any} series @param {string} name @returns {Point[] | null} */
function echartsPoints(series, name) {
  const { subType, coordinateSystem: system } = series;
  const named = /^(pie|funnel|gauge|map|treemap|sunburst|radar)$/.test(subType);
  // Zooming filters a series' data, as does the legend of a pie.
  const data = named ? series.getData() : series.getRawData();
  const rows = [...Array(data.count()).keys()].filter((at) => !data.tree || at > 0);
  if (subType === "radar") {
    return rows.flatMap((at) =>
      system
        .getIndicatorAxes()
        .map((/** @type {any} */ axis) => [
          data.getName(at) || name,
          axis.name,
          data.get(data.mapDimension(axis.dim), at),
        ]),
    );
  }
  if (named) return rows.map((at) => [name, data.getName(at), data.get(data.mapDimension("value"), at)]);
  if (
    !system?.getOtherAxis ||
    !/^(bar|line|scatter|effectScatter|pictorialBar|candlestick|boxplot|heatmap)$/.test(subType)
  )
    return null;
  const base = series.getBaseAxis();
  const other = system.getOtherAxis(base);
  const read = (
    /** @type {any} */ axis,
    /** @type {number} */ at,
    dimension = data.mapDimension(axis.dim),
  ) => {
    const value = data.get(dimension, at);
    if (axis.type === "category") return axis.scale.getOrdinalMeta().categories[value];
    return axis.type === "time" ? isoDate(value) : value;
  };
  if (subType === "heatmap")
    return rows.map((at) => [read(other, at), read(base, at), data.get(data.mapDimension("value"), at)]);
  // Stacking adds a dimension for the running sum.
  const parts = data.mapDimensionsAll(other.dim).filter((/** @type {string} */ part) => !part.includes("\0"));
  return parts.flatMap((/** @type {string} */ part) =>
    rows.map((at) => [parts.length > 1 ? `${name} ${part}` : name, read(base, at), read(other, at, part)]),
  );
}

/** @type {Library} */
const highcharts = {
  box: (drawing) => drawing.closest(".highcharts-container"),
  key: "container",
  find: (box) => page.Highcharts?.charts?.find((/** @type {any} */ chart) => chart?.container === box),
  fits: (chart) => chart.series,
  read(chart) {
    const shown = chart.series.filter(
      (/** @type {any} */ series) => series.visible && !series.options.isInternal,
    );
    return reading(shown, (series) => series.name, highchartsPoints, chart.userOptions.title?.text);
  },
};

/** @param {any} series @param {string} name @returns {Point[] | null} */
function highchartsPoints(series, name) {
  const along = (/** @type {any} */ axis, /** @type {number} */ place) =>
    axis?.dateTime || axis?.isDatetimeAxis
      ? isoDate(place)
      : (axis?.categories?.[place] ?? axis?.names?.[place] ?? place);
  const parts = series.pointArrayMap ?? ["y"];
  const { points, xAxis, yAxis } = series;
  // Of a long or zoomed series, only some points are made.
  if (series.cropped || series.hasGroupedData || series.boosted) {
    const [xs, ys] = ["x", "y"].map((key) => series.getColumn?.(key) ?? series[`${key}Data`]);
    return parts.length === 1 ? column(name, ys, (at) => along(xAxis, xs[at])) : null;
  }
  const shown = (points ?? []).filter((/** @type {any} */ point) => point.visible !== false || point.isNull);
  const labelOf = (/** @type {any} */ point) => point.name ?? along(xAxis, point.x);
  if (series.type === "heatmap")
    return shown.map((/** @type {any} */ one) => [along(yAxis, one.y), labelOf(one), one.value]);
  if (
    series.nodes ||
    (/range$|gantt/.test(series.type) !== parts.includes("low") &&
      !/boxplot|ohlc|candlestick|errorbar/.test(series.type))
  )
    return null;
  return parts.flatMap((/** @type {string} */ part) =>
    shown.map((/** @type {any} */ point) => [
      parts.length > 1 ? `${name} ${part}` : name,
      labelOf(point),
      point[part],
    ]),
  );
}

/** @type {Library} */
const apexCharts = {
  box: (drawing) => drawing.closest(".apexcharts-canvas")?.parentElement ?? null,
  key: "el",
  fits: (chart) => chart.w?.globals && chart.updateSeries,
  read({ w: { globals: drawn, config } }) {
    const isOn = (/** @type {number} */ at) => !drawn.collapsedSeriesIndices.includes(at);
    const title = config.title.text;
    if (!drawn.axisCharts) {
      return {
        title,
        points: column("", drawn.series, (at) => drawn.seriesNames[at]).filter((_, at) => isOn(at)),
      };
    }
    const labelOf = (/** @type {number} */ index, /** @type {number} */ at) => {
      const place = drawn.seriesX[index]?.[at];
      if (config.xaxis.type === "datetime") return isoDate(place);
      return drawn.categoryLabels[at] ?? config.series[index].data[at]?.x ?? place ?? drawn.labels[at];
    };
    const isPlain = /^(line|area|bar|scatter|bubble|radar|heatmap)$/.test(config.chart.type);
    return reading(
      [...drawn.series.keys()].filter(isOn),
      (index) => drawn.seriesNames[index],
      (index, name) => (isPlain ? column(name, drawn.series[index], (at) => labelOf(index, at)) : null),
      title,
    );
  },
};

export const LIBRARIES = [plotly, chartJs, echarts, highcharts, apexCharts];
