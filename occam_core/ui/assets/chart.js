// Draws a Plotly figure in place, in the page's own text colour, with downloads beneath it.

function loadPlotly(address) {
  window.occamPlotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: address });
    script.onload = () => resolve(window.Plotly);
    script.onerror = reject;
    document.head.append(script);
  });
  return window.occamPlotly;
}

function inColours(json, text, paper) {
  const figure = JSON.parse(json);
  figure.layout.font = { ...figure.layout.font, color: text };
  if (paper) figure.layout.paper_bgcolor = paper;
  return figure;
}

function build(root, Plotly) {
  const plot = root.querySelector(".occam-plot");
  root.draw = async () => {
    const { data, layout } = inColours(root.chart.figure, getComputedStyle(root).color);
    if (root.chart.selectable) {
      layout.dragmode ??= "select";
      layout.selectdirection ??= "h";
    }
    const config = { displayModeBar: false, showTips: false };
    await Plotly.react(plot, data, { ...layout, autosize: true }, config);
    root.dataset.painted = Number(root.dataset.painted ?? 0) + 1;
  };
  for (const button of root.querySelectorAll("button")) {
    const format = button.textContent.toLowerCase();
    button.setAttribute("aria-label", `Download the chart as ${button.textContent}`);
    button.onclick = () =>
      Plotly.downloadImage(inColours(root.chart.figure, "#222", "white"), {
        format,
        filename: root.chart.name,
        width: plot.offsetWidth,
        height: plot.offsetHeight,
        scale: format === "png" ? 3 : 1,
      });
  }
  // Streamlit changes the app's class when the theme changes.
  const theme = new MutationObserver(() => (root.isConnected ? root.draw() : theme.disconnect()));
  theme.observe(document.querySelector(".stApp"), { attributeFilter: ["class"] });
  const size = new ResizeObserver(() => {
    if (!root.isConnected) {
      size.disconnect();
      Plotly.purge(plot);
    } else if (plot.offsetWidth && plot._fullLayout && plot._fullLayout.width !== plot.offsetWidth) {
      Plotly.relayout(plot, { autosize: true });
    }
  });
  size.observe(root);
}

function listen(root) {
  root.querySelector(".occam-plot").on("plotly_selected", (event) => {
    const axis = Object.keys(event?.range ?? {}).find((name) => name.startsWith("x"));
    if (axis) {
      const [low, high] = [...event.range[axis]].sort((a, b) => a - b);
      root.select({ axis, low, high });
      root.draw();
    }
  });
}

export default function ({ data, parentElement, setTriggerValue }) {
  const loaded = loadPlotly(data.plotly);
  const root = parentElement.querySelector(".occam-chart");
  if (!data.figure) return root?.remove();
  const changed = root.chart?.figure !== data.figure;
  root.chart = data;
  root.select = (range) => setTriggerValue("range", range);
  root.querySelector(".occam-plot").style.height = `${data.height}px`;
  if (!changed) return;
  loaded.then(async (Plotly) => {
    const isNew = !root.draw;
    if (isNew) build(root, Plotly);
    await root.draw();
    if (isNew) listen(root);
  });
}
