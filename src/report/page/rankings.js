// The pages of score and select.

const BAR = 24;
const VERDICTS = {
  best: ["best", BLUE],
  plausible: ["plausible", SKY],
  too_close: ["too close to call", BLUE],
  rejected: ["rejected", ORANGE],
};

const chartedNote = (shown, all) => (shown < all ? `The best ${shown} of ${counted(all, "tree")}. ` : "");

/** The ranks and names down the left of a chart, and where they end. */
function rowNames(rows, top) {
  const names = rows.map((row) => shortened(row.tree, 36));
  const drawn = rows.map((row, i) => [
    label(18, top + (i + 0.5) * BAR, row.rank, { ...END, fill: FAINT }),
    label(28, top + (i + 0.5) * BAR, names[i], row.rank === 1 ? BOLD : {}),
  ]);
  return [drawn, widthOf(names) + 44];
}

function heatMap(result) {
  const rows = result.trees.slice(0, result.charted);
  const keys = Object.keys(rows[0]).filter((key) => key.startsWith("score_"));
  const total = "total" in rows[0] ? "total" : "misclass";
  const top = 24;
  const [names, left] = rowNames(rows, top);
  const headers = [...keys.map((key) => shortened(key.slice("score_".length), 14)), "total"];
  const cell = Math.max(66, widthOf(headers) + 8);
  const columns = [...keys, total].map((key, column) => {
    const values = rows.map((row) => row[key]).filter((value) => value !== null);
    const [low, high] = [least(values), most(values)];
    const x = left + column * cell + (key === total ? 10 : 0);
    const cells = rows.map((row, i) => {
      const shade = high > low && row[key] !== null ? Math.sqrt((row[key] - low) / (high - low)) : 0;
      const colour = `rgb(${[240, 246, 252].map((light, c) => Math.round(light + shade * ([8, 69, 130][c] - light)))})`;
      const style = { ...MIDDLE, fill: shade > 0.58 ? "#fff" : INK, ...(row[key] === low ? BOLD : {}) };
      return [box(x, top + i * BAR, cell - 2, BAR - 2, colour), label(x + cell / 2 - 1, top + (i + 0.5) * BAR - 1, fixed(row[key], 2), style)];
    });
    return [label(x + cell / 2 - 1, 11, headers[column], { ...MIDDLE, ...BOLD }), cells];
  });
  const right = left + headers.length * cell + 20;
  const verdicts = rows.map((row, i) => result.command === "score" && row.verdict in VERDICTS && label(right, top + (i + 0.5) * BAR - 1, VERDICTS[row.verdict][0], { fill: BLUE, ...BOLD }));
  return figure("Misclassification of each tree", drawing(right + 110, top + rows.length * BAR, names, columns, verdicts),
    `${chartedNote(rows.length, result.rows)}Lower and lighter is better. Each column is shaded on its own, and its best value is bold.`);
}

function likelihoodChart(result) {
  const rows = result.trees.filter((row) => row.delta_lnl !== null).slice(0, result.charted);
  const top = 24;
  const bottom = top + rows.length * BAR;
  const [names, left] = rowNames(rows, top);
  const tests = [["AU", "p_au"], ["KH", "p_kh"], ["SH", "p_sh"]];
  const column = (i) => WIDTH - 210 + 58 * i;
  const x = scale(0, most([1, ...rows.map((row) => row.delta_lnl)]), left, column(0) - 110);
  const pValue = (p) => (p !== null && p < 0.001 ? "<0.001" : fixed(p, 3));
  const bars = rows.map((row, i) => {
    const y = top + (i + 0.5) * BAR;
    const [verdict, colour] = VERDICTS[row.verdict];
    return [
      box(left, y - 7, Math.max(x(row.delta_lnl) - left, 2), 14, colour),
      label(x(row.delta_lnl) + 7, y, fixed(row.delta_lnl, 1)),
      tests.map(([, key], test) => label(column(test), y, pValue(row[key]), END)),
      label(column(2) + 20, y, verdict, row.verdict === "rejected" ? { fill: FAINT } : BOLD),
    ];
  });
  const axis = [
    x.ticks.map((tick) => [line(x(tick), top, x(tick), bottom, GRID), label(x(tick), bottom + 12, tick, MIDDLE)]),
    label(left, 11, "Log-likelihood behind the best", BOLD),
    tests.map(([name], test) => label(column(test), 11, `p ${name}`, { ...END, ...BOLD })),
  ];
  return figure("Likelihood differences and topology tests", drawing(WIDTH, bottom + 24, axis, names, bars),
    `${chartedNote(rows.length, result.rows)}A tree is rejected if its AU p-value is below 0.05.`);
}

/** For a long list, how the measure grows down the ranking. */
function rankCurve(result, key, title) {
  const values = result.trees.map((row) => row[key]).filter((value) => value !== null);
  if (values.length <= result.charted) return null;
  const { x, y, axes } = panel([80, 10, WIDTH - 20, 200], values.map((_, i) => i + 1), values, "Trees, best first", title);
  return figure(`${title} down the ranking`, drawing(WIDTH, 245, axes, stroked(polyline(values.map((value, i) => [x(i + 1), y(value)])), BLUE, 2)),
    chartedNote(values.length, result.rows));
}

function rankingTable(result) {
  const keys = Object.keys(result.trees[0]).filter((key) => !/^(score|rank)_/.test(key));
  const decimals = (key) => (result.trees.every((row) => row[key] === null || Number.isInteger(row[key])) ? 0 : /^(p_|bp|elw|me_)/.test(key) ? 3 : 2);
  const places = keys.map(decimals);
  const rows = result.trees.map((row) => keys.map((key, i) => (typeof row[key] === "string" ? row[key] : fixed(row[key], places[i]))));
  return [html("h2", {}, "All the trees"), html("p", { class: "note" }, chartedNote(rows.length, result.rows)), table(keys, rows, result.charted)];
}

function rankingPage(result) {
  const byLikelihood = result.command === "select";
  const { drawings } = result;
  return {
    size: [counted(result.rows, "tree"), drawings && `${drawings.taxa.length.toLocaleString("en")} taxa`],
    sections: [
      byLikelihood && likelihoodChart(result),
      drawings && heatMap(result),
      byLikelihood ? rankCurve(result, "delta_lnl", "Log-likelihood lost") : rankCurve(result, "total", "Total score"),
      drawings && treeSection(result),
      rankingTable(result),
    ],
  };
}
