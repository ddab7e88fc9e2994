// The page of mlm.

// Marks differ in shape as well as in colour. Each is a path from a point's centre.
const MARKS = [
  "m-3.3 0a3.3 3.3 0 1 0 6.6 0a3.3 3.3 0 1 0-6.6 0",
  "m0-4l3.8 7h-7.6z",
  "m-3-3h6v6h-6z",
  "m0-4.2l4.2 4.2l-4.2 4.2l-4.2-4.2z",
  "m0 4l3.8-7h-7.6z",
  "m-1.4-4.2h2.8v2.8h2.8v2.8h-2.8v2.8h-2.8v-2.8h-2.8v-2.8h2.8z",
];

const marks = (points, group) =>
  shape("path", { d: points.map(([x, y]) => `M${x.toFixed(1)} ${y.toFixed(1)}${MARKS[group % MARKS.length]}`).join(""),
                  fill: colourOf(group), "fill-opacity": 0.8, stroke: "#fff", "stroke-width": 0.5 });

function profileFigure({ profile, g, g_by: choices }) {
  if (profile.length < 2) return null;
  const panelOf = (left, title, series) => {
    const values = series.flatMap(([key]) => profile.map((point) => point[key]));
    const { x, y, axes } = panel([left, 26, left + 350, 240], profile.map((point) => point.g), values, "Number of groups", title);
    const curves = series.map(([key, name], i) => {
      const points = profile.map((point) => [x(point.g), y(point[key])]);
      const legend = name && [marks([[left + 260 + 50 * i, 12]], i), label(left + 268 + 50 * i, 12, name)];
      return [stroked(polyline(points), colourOf(i), 1.5), marks(points, i), legend];
    });
    return [axes, line(x(g), 26, x(g), 240, INK, { "stroke-dasharray": "4 3" }), curves];
  };
  const names = { bic: "BIC", icl: "ICL", jump: "the largest jump in likelihood", mojena: "Mojena's rule" };
  const votes = Object.entries(names).filter(([key]) => choices[key] !== null).map(([key, name]) => `${choices[key]} by ${name}`);
  return figure("Likelihood and BIC by number of groups",
    drawing(WIDTH, 285, panelOf(85, "Log-likelihood", [["loglik"]]), panelOf(540, "Criterion (lower is better)", [["bic", "BIC"], ["icl", "ICL"]])),
    `Dashed: the number chosen. It is ${votes.join(", ")}.`);
}

/** With one canonical variable, the groups are set apart on the vertical axis. */
function canonicalFigure({ canonical, groups, memberships: rows, rows: count }) {
  const placed = rows.filter((row) => typeof row.can1 === "number");
  if (placed.length === 0) return null;
  const numbers = new Map(groups.map(({ group }, i) => [group, i]));
  const height = (row, i) => row.can2 ?? numbers.get(row.group) + 0.8 + 0.4 * ((i * 0.618) % 1);
  const title = (i) => `Canonical variable ${i + 1} (${(100 * canonical[i].share).toFixed(1)}% of the separation)`;
  const names = groups.map(({ group, size }) => `Group ${shortened(group, 20)} (${size})`);
  const right = WIDTH - widthOf(names) - 44;
  const { x, y, axes } = panel([60, 10, right, 450], placed.map((row) => row.can1), placed.map(height), title(0), canonical.length > 1 ? title(1) : "Group");
  const points = groups.map(() => []);
  placed.forEach((row, i) => points[numbers.get(row.group)].push([x(row.can1), y(height(row, i))]));
  const clouds = points.map((own, i) => [marks(own, i), marks([[right + 26, 20 + 20 * i]], i), label(right + 36, 20 + 20 * i, names[i])]);
  const centres = points.map((own, i) => {
    const mean = (axis) => own.reduce((sum, point) => sum + point[axis], 0) / own.length;
    const halo = { stroke: "#fff", "stroke-width": 4, "paint-order": "stroke", "font-size": 15 };
    return own.length > 0 && label(mean(0), mean(1), shortened(groups[i].group, 12), { ...MIDDLE, ...BOLD, ...halo });
  });
  return figure("The groups on the canonical variables", drawing(WIDTH, Math.max(495, 20 * groups.length + 20), axes, clouds, centres),
    `${placed.length < count ? `${placed.length.toLocaleString("en")} of the ${counted(count, "row")} are drawn. ` : ""}A group's name stands at its centre.`);
}

function groupTables({ groups, continuous, categorical, canonical, distances, wilks }) {
  const names = groups.map(({ group }) => `Group ${group}`);
  const across = (title, cell) => [title, ...groups.map(cell)];
  const share = (value) => (value === null ? "NA" : `${Math.round(100 * value)}%`);
  // Enough decimals for two digits of the trait's largest standard deviation.
  const places = (trait) => Math.min(12, Math.max(0, 1 - Math.floor(Math.log10(most(groups.map(({ sds }) => sds[trait])) || 0.1))));
  const description = [
    across("Size", ({ size }) => size),
    ...continuous.map((trait) => across(trait, ({ means, sds }) => `${fixed(means[trait], places(trait))} ± ${fixed(sds[trait], places(trait))}`)),
    ...categorical.flatMap((trait) =>
      Object.keys(groups[0].frequencies[trait]).map((level) => across(`${trait}: ${level}`, ({ frequencies }) => share(frequencies[trait][level])))),
  ];
  const leading = canonical.slice(0, 3);
  return [
    html("h2", {}, "The groups"),
    html("p", { class: "note" }, "Mean ± standard deviation of each continuous trait, and the share of each level."),
    table(["Trait", ...names], description, 100),
    leading.length > 0 && [
      html("h2", {}, "What separates them"),
      html("p", { class: "note" }, `Within-group correlations of the traits with the canonical variables. Wilks' lambda is ${significant(wilks.lambda)}.`),
      table(["Trait", ...leading.map((_, i) => `Variable ${i + 1}`)], continuous.map((trait) => [trait, ...leading.map(({ correlations }) => fixed(correlations[trait], 2))])),
      html("p", { class: "note" }, "Squared Mahalanobis distances between the groups."),
      table(["", ...names], distances.mahalanobis.map((row, i) => [names[i], ...row.map((value) => fixed(value, 1))])),
    ],
  ];
}

function traitPage(result) {
  const dropped = result.dropped_columns.map(({ name, reason }) => html("p", { class: "warning" }, `Left out the column ${name}: ${reason}.`));
  return {
    size: [counted(result.rows, "row"), counted(result.continuous.length + result.categorical.length, "trait")],
    sections: [dropped, profileFigure(result), canonicalFigure(result), groupTables(result)],
  };
}
