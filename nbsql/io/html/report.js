// Draws each chart from the JSON inside it. A <select> chooses among a chart's figures.
const axis = { automargin: true, gridcolor: "#eceff3", zeroline: false, title: { standoff: 8 } };
const template = {
  layout: {
    font: { family: "system-ui, sans-serif", size: 12, color: "#1f2933" },
    margin: { l: 8, r: 24, t: 26, b: 28 },
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
    hoverlabel: { namelength: -1 },
    xaxis: axis,
    yaxis: axis,
  },
};
const config = {
  responsive: true,
  typesetMath: false,
  displaylogo: false,
  modeBarButtons: [["toImage", "resetScale2d"]],
};

for (const holder of document.querySelectorAll("figure")) {
  const figures = JSON.parse(holder.querySelector("script").textContent);
  const choice = figures.length > 1 && holder.closest("section").querySelector("select");
  const chart = holder.querySelector(".chart");
  const draw = () => {
    const { data, layout } = figures[choice ? choice.selectedIndex : 0];
    Plotly.react(chart, data, { ...layout, template }, config);
  };
  if (choice) choice.addEventListener("change", draw);
  draw();
}
