// Draws a Plotly figure. A chart that leaves the page is kept, and comes back at no cost and with its zoom.
const MOST_KEPT = 24;
const LAPTOP_HEIGHT = 768;
const INK = "#30363e"; // MEASURED_LINE of woakelm/plots/style.py
const CLEAR = "rgba(0, 0, 0, 0)";
const kept = new Map(); // the least recently shown first
let arriving;

export default function ({ data, parentElement, setStateValue }) {
  if (!data.figure) {
    (window.requestIdleCallback ?? setTimeout)(() => plotly(data.library));
    return;
  }
  const chart = chartIn(parentElement, data.name);
  chart.onstretch = (ends) => setStateValue("stretch", ends);
  draw(chart, data);
  chart.watcher?.disconnect();
  chart.watcher = new ResizeObserver(() => chart.drawn && draw(chart, data));
  chart.watcher.observe(parentElement);
}

function plotly(address) {
  arriving ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: address });
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => {
      arriving = undefined; // the next chart tries again
      reject(new Error("plotly.js did not arrive."));
    };
    document.head.append(script);
  });
  return arriving;
}

function chartIn(parent, name) {
  const chart = kept.get(name) ?? document.createElement("div");
  // The page has forgotten a stretch that was dragged on an earlier visit.
  if (!chart.isConnected && chart.layout?.selections?.length) {
    window.Plotly.update(chart, { selectedpoints: null }, { selections: [] });
  }
  kept.delete(name);
  kept.set(name, chart);
  for (const [oldest, spare] of kept) {
    if (kept.size > MOST_KEPT && spare !== chart && !spare.isConnected) {
      kept.delete(oldest);
      spare.watcher.disconnect();
      window.Plotly?.purge(spare);
    }
  }
  if (chart.parentElement !== parent) {
    parent.querySelector(":scope > .chart")?.remove();
    chart.classList.add("chart");
    chart.tabIndex = 0; // a tab looks for something to focus, and would otherwise ask each dot in turn
    parent.append(chart);
  }
  return chart;
}

async function draw(chart, data) {
  // Heights are chosen for a laptop. A larger screen gets a taller chart.
  const scale = data.static ? 1 : Math.min(Math.max(window.innerHeight / LAPTOP_HEIGHT, 0.85), 1.6);
  const height = Math.round(scale * data.height);
  chart.style.height = `${height}px`;
  chart.wanted = data;
  const Plotly = await plotly(data.library);
  const width = chart.clientWidth;
  if (!width || chart.wanted !== data) return;
  const style = getComputedStyle(chart);
  const [color, paper] = ["text", "background"].map((part) => style.getPropertyValue(`--st-${part}-color`));
  const look = [width, height, color, data.figure].join();
  if (chart.drawn === look) return;
  const isNew = !chart.drawn;
  chart.drawn = look;

  const figure = JSON.parse(data.figure.replaceAll(`"color":"${INK}"`, `"color":"${color.trim()}"`));
  const layout = {
    uirevision: data.name,
    ...figure.layout,
    width,
    height,
    font: { ...figure.layout.font, color, family: style.fontFamily },
    paper_bgcolor: paper, // a downloaded picture needs it
    plot_bgcolor: CLEAR,
    hoverlabel: { bgcolor: paper, font: { color } },
    modebar: { bgcolor: CLEAR, color: "#7d8894", activecolor: color },
  };
  const config = {
    staticPlot: data.static,
    displaylogo: false,
    showSendToCloud: false,
    modeBarButtonsToRemove: ["lasso2d", "autoScale2d", ...(data.selects ? [] : ["select2d"])],
  };
  await Plotly.react(chart, { ...figure, layout, config });
  if (isNew && data.selects) reportStretches(chart);
}

function reportStretches(chart) {
  chart.on("plotly_selected", (event) => {
    const across = Object.entries(event?.range ?? {}).find(([axis]) => axis.startsWith("x"));
    if (across) chart.onstretch(across[1]);
  });
  chart.on("plotly_deselect", () => chart.onstretch(null));
}
