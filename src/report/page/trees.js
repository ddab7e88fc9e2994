// The leading trees, with clusters beside their tips.

const MOST_NAMED_TIPS = 70;
const ROW = 16;
const OVERVIEW_HEIGHT = 760;
const LETTERS = "ABCDEFGHIJ";

/** Each node's row and its height in branches above its tips. Nodes are in post-order; small clades go first. */
function layOut({ parents, taxa }) {
  const children = parents.map(() => []);
  const tips = taxa.map((taxon) => (taxon < 0 ? 0 : 1));
  const heights = parents.map(() => 0);
  parents.forEach((parent, node) => {
    if (parent < 0) return;
    children[parent].push(node);
    tips[parent] += tips[node];
    heights[parent] = Math.max(heights[parent], heights[node] + 1);
  });
  const rows = parents.map(() => 0);
  for (let node = parents.length - 1; node >= 0; --node) {
    let next = rows[node];
    for (const child of children[node].sort((a, b) => tips[a] - tips[b])) [rows[child], next] = [next, next + tips[child]];
  }
  const order = [];
  children.forEach((own, node) => {
    if (own.length === 0) order[rows[node]] = taxa[node];
    else rows[node] = (rows[own[0]] + rows[own.at(-1)]) / 2;
  });
  return { children, heights, rows, order };
}

/** Colours per group, chosen so that a group keeps the colour of the one that it mostly was in the column before. */
function groupColours(groupings) {
  let before = null;
  return groupings.map(({ labels }) => {
    const overlaps = new Map();
    labels.forEach((group, taxon) => {
      const key = `${group} ${before?.[taxon]}`;
      if (group >= 0 && before?.[taxon] !== undefined) overlaps.set(key, (overlaps.get(key) ?? 0) + 1);
    });
    const colours = [];
    const taken = new Set();
    const take = (group, colour) => taken.add((colours[group] = colour));
    for (const [key] of [...overlaps].sort((a, b) => b[1] - a[1])) {
      const [group, colour] = key.split(" ").map(Number);
      if (colours[group] === undefined && !taken.has(colour)) take(group, colour);
    }
    for (let group = 0, free = 0, count = most(labels) + 1; group < count; ++group) {
      while (taken.has(free)) ++free;
      if (colours[group] === undefined) take(group, free);
    }
    before = labels.map((group) => colours[group]);
    return colours;
  });
}

/** Calls `draw(first, count, value)` for each run of equal values. */
function runs(values, draw) {
  const drawn = [];
  for (let first = 0, end = 1; first < values.length; ++end) {
    if (end < values.length && values[end] === values[first]) continue;
    drawn.push(draw(first, end - first, values[first]));
    first = end;
  }
  return drawn;
}

function treeDrawing(tree, { taxa, groupings }, named) {
  const { children, heights, rows, order } = layOut(tree);
  const { clusters } = tree.explanation;
  const blamed = new Set(tree.explanation.taxa.slice(0, 3).map(({ taxon }) => taxon));
  const step = named ? ROW : OVERVIEW_HEIGHT / order.length;
  const names = order.map((taxon) => (named || blamed.has(taxa[taxon]) ? shortened(taxa[taxon], named ? 44 : 30) : ""));
  const shown = groupings.slice(0, 10);
  const headers = shown.map(({ name }) => shortened(name, 16));
  const upright = widthOf(headers) > 22;
  const top = upright ? 34 + widthOf(headers) : 40;
  const y = (row) => top + (row + 0.5) * step;

  const COLUMN = 24;
  const brokenLeft = WIDTH - 6 * COLUMN;
  const groupsLeft = brokenLeft - 20 - Math.max(shown.length * COLUMN, 56);
  const tipsAt = groupsLeft - (named ? widthOf(names) + 14 : 4);
  const treeLeft = named ? 6 : widthOf(names) + 30;
  const x = (node) => tipsAt - (heights[node] / (heights.at(-1) || 1)) ** (named ? 1 : 0.6) * (tipsAt - treeLeft);
  const branches = children.map((own, node) =>
    own.map((child) => `M${x(node).toFixed(1)} ${y(rows[node]).toFixed(1)}V${y(rows[child]).toFixed(1)}H${x(child).toFixed(1)}`).join(""),
  );

  let free = top;
  const tips = names.map((name, row) => {
    const style = blamed.has(taxa[order[row]]) ? { fill: RED, ...BOLD } : {};
    if (named) return label(tipsAt + 6, y(row), name, style);
    if (name === "") return null;
    const at = (free = Math.max(y(row), free + 14));
    const pointer = stroked(`M${treeLeft - 24} ${at}L${treeLeft - 6} ${y(row)}H${tipsAt}`, RED, 0.7);
    return [label(treeLeft - 28, at, name, { ...style, ...END }), pointer];
  });

  const colours = groupColours(shown);
  const groups = shown.map(({ labels, groups: groupNames }, column) => {
    const left = groupsLeft + column * COLUMN;
    const centre = left + COLUMN / 2 - 1;
    const turned = upright ? { transform: `rotate(-90 ${centre} ${top - 4})` } : MIDDLE;
    const blocks = runs(order.map((taxon) => labels[taxon]), (first, count, group) => {
      if (group < 0) return null;
      const colour = colours[column][group];
      const block = box(left, top + first * step, COLUMN - 2, count * step - (named ? 1 : 0), colourOf(colour));
      const name = groupNames[group] ?? String(group + 1);
      const ink = [1, 4, 6].includes(colour % COLOURS.length) ? INK : "#fff";
      const text = count * step >= 12 && label(centre, y(first + (count - 1) / 2), [...name].slice(0, 3).join(""), { ...MIDDLE, fill: ink, "font-size": 10 });
      return [fill(block, {}, [shape("title", {}, shortened(name, 200))]), text];
    });
    return [label(centre, top - (upright ? 4 : 10), headers[column], turned), blocks];
  });

  const broken = clusters.map((cluster, column) => {
    const centre = brokenLeft + (column + 0.5) * COLUMN;
    const [members, misplaced] = [new Set(cluster.members), new Set(cluster.misplaced)];
    const bars = runs(order.map((taxon) => members.has(taxa[taxon])), (first, count, inside) =>
      inside && box(centre - 9, top + first * step, 18, Math.max(count * step - (named ? 1 : 0), 1.5), named ? "#c4ccd4" : "#6e7781"));
    const crosses = order.map((taxon, row) => (misplaced.has(taxa[taxon]) ? `M${centre - 4} ${y(row) - 4}l8 8m0-8l-8 8` : "")).join("");
    return [label(centre, top - 10, LETTERS[column], MIDDLE), line(centre, top, centre, y(order.length - 0.5), GRID), bars,
            stroked(crosses, "#fff", 4), stroked(crosses, RED, 2)];
  });

  return drawing(WIDTH, Math.max(y(order.length), free) + 8,
    label(groupsLeft, 10, "Clusters", BOLD), label(brokenLeft + 4, 10, clusters.length > 0 ? "Broken clusters" : "None broken", BOLD),
    stroked(branches.join(""), INK, named ? 1.2 : Math.min(1, Math.max(0.35, step / 2))), tips, groups, broken);
}

function treeFigure(tree, row, drawings) {
  const { broken, clusters } = tree.explanation;
  const someOf = (names) => names.slice(0, 3).map((name) => shortened(name, 30)).join(", ") + (names.length > 3 ? ` and ${names.length - 3} more` : "");
  const legend = clusters.map((cluster, i) =>
    html("li", {}, `${LETTERS[i]}: ${cluster.members.length} taxa, together in ${Math.round(100 * cluster.support)}% of clusterings. Out of place: ${someOf(cluster.misplaced)}.`));
  const caption = [`Breaks ${broken === 0 ? "no well-supported cluster" : counted(broken, "well-supported cluster")}.`, broken > 0 && html("ul", {}, legend)];
  let named = drawings.taxa.length <= MOST_NAMED_TIPS;
  const toggle = !named && button("Show names", (control) => {
    named = !named;
    control.textContent = named ? "Hide names" : "Show names";
    node.querySelector("svg").replaceWith(treeDrawing(tree, drawings, named));
  });
  const node = figure(`Rank ${row.rank}: ${row.tree}`, treeDrawing(tree, drawings, named), caption, toggle);
  return node;
}

function treeSection({ drawings, trees, settings }) {
  const source = settings.labels ? "the groups that you gave" : "the adjusted k-means clusters of the sequences";
  return [
    html("h2", {}, "The leading trees"),
    html("p", { class: "note" }, `Colours show ${source}. Grey bars mark the members of the clusters that a tree breaks most, ` +
      "crosses the taxa out of place, and bold names those most to blame. Branches are not to scale."),
    drawings.trees.map((tree) => treeFigure(tree, trees.find((row) => row.index === tree.index) ?? trees[0], drawings)),
  ];
}
