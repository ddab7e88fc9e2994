// Elements, tables, axes and figures. Users' text only ever enters the page as a text node.

const SVG = "http://www.w3.org/2000/svg";
const WIDTH = 900;
const INK = "#1b1f24";
const FAINT = "#57606a";
const GRID = "#e3e7eb";

// Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
const COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#f0e442", "#555555"];
const [BLUE, ORANGE, GREEN, , SKY, RED] = COLOURS;
const colourOf = (i) => COLOURS[i % COLOURS.length];

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat(Infinity)) {
    if (child !== null && child !== undefined && child !== false) node.append(child);
  }
  return node;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const shape = (tag, attributes, ...children) => fill(document.createElementNS(SVG, tag), attributes, children);
const label = (x, y, text, attributes = {}) => shape("text", { x, y, dy: "0.35em", fill: INK, ...attributes }, text);
const line = (x1, y1, x2, y2, stroke = INK, more = {}) => shape("line", { x1, y1, x2, y2, stroke, ...more });
const box = (x, y, width, height, colour) => shape("rect", { x, y, width, height, fill: colour });
const stroked = (d, stroke, width = 1) => shape("path", { d, stroke, "stroke-width": width, fill: "none" });
const END = { "text-anchor": "end" };
const MIDDLE = { "text-anchor": "middle" };
const BOLD = { "font-weight": "bold" };

const fixed = (value, decimals) => (value === null || value === undefined ? "NA" : value.toFixed(decimals));
const significant = (value) => (value === null ? "NA" : String(Number(value.toPrecision(4))));
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const least = (values) => values.reduce((a, b) => Math.min(a, b), Infinity);
const most = (values) => values.reduce((a, b) => Math.max(a, b), -Infinity);

/** Text that XML can hold, cut to `length` characters. */
function shortened(text, length) {
  const characters = [...text.replace(/[\u0000-\u001f\ufffe\uffff]/g, "\ufffd")];
  return characters.length <= length ? characters.join("") : `${characters.slice(0, length - 1).join("")}…`;
}

const ruler = document.createElement("canvas").getContext("2d");
const FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif";

/** The width of the widest text, set in bold. */
function widthOf(texts, size = 12) {
  ruler.font = `bold ${size}px ${FONT}`;
  return Math.ceil(most([0, ...texts.map((text) => ruler.measureText(text).width)]));
}

/** A drawing that needs nothing from the page, so that it can be saved as it is. */
function drawing(width, height, ...children) {
  const attributes = { viewBox: `0 0 ${width} ${height}`, width, height, "font-family": FONT, "font-size": 12 };
  return shape("svg", { ...attributes, role: "img" }, box(0, 0, width, height, "#fff"), children);
}

function button(text, action) {
  const node = html("button", { type: "button" }, text);
  node.addEventListener("click", () => action(node));
  return node;
}

function figure(title, svg, caption, ...controls) {
  const save = button("Save SVG", () => {
    const file = new Blob([new XMLSerializer().serializeToString(node.querySelector("svg"))], { type: "image/svg+xml" });
    const name = `${title.toLowerCase().replace(/[^a-z0-9]+/g, "-").slice(0, 60)}.svg`;
    html("a", { href: URL.createObjectURL(file), download: name }).click();
  });
  svg.setAttribute("aria-label", title);
  const header = html("header", {}, html("h3", {}, title), controls, save);
  const node = html("figure", {}, header, svg, caption && html("figcaption", {}, caption));
  return node;
}

/** Rows of text, shown a page at a time. A column is set to the right if its first cell looks like a number. */
function table(header, rows, page = 50) {
  const kinds = header.map((_, i) => (/^(-?[\d.]|NA$)/.test(rows[0]?.[i]) ? { class: "number" } : {}));
  const row = (tag, cells) => html("tr", {}, cells.map((cell, i) => html(tag, kinds[i], String(cell))));
  const body = html("tbody", {});
  const more = button("", () => {
    const shown = body.children.length;
    fill(body, {}, rows.slice(shown, Math.max(page, 4 * shown)).map((cells) => row("td", cells)));
    more.textContent = `Show more of the ${counted(rows.length, "row")}`;
    more.hidden = body.children.length === rows.length;
  });
  more.click();
  return html("div", { class: "scroll" }, html("table", {}, html("thead", {}, row("th", header)), body), more);
}

/** A linear map from values to pixels, with round ticks. */
function scale(low, high, from, to, wholeTicks = false) {
  if (!(high > low)) [low, high] = [low - 0.5, low + 0.5];
  const rough = (high - low) / Math.max(2, Math.abs(to - from) / 48);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(wholeTicks ? 1 : 0, power * [1, 2, 5, 10].find((factor) => factor * power >= rough));
  const position = (value) => from + ((value - low) / (high - low)) * (to - from);
  position.ticks = [];
  for (let i = Math.ceil(low / step); i * step <= high; ++i) position.ticks.push(Number((i * step).toPrecision(10)));
  return position;
}

/** Axes around a panel for points with these coordinates. Gives the two scales and what to draw. */
function panel([left, top, right, bottom], xs, ys, xTitle, yTitle) {
  const padded = (values) => {
    const margin = 0.04 * (most(values) - least(values));
    return [least(values) - margin, most(values) + margin];
  };
  const x = scale(...padded(xs), left, right, xs.every(Number.isInteger));
  const y = scale(...padded(ys), bottom, top);
  const side = left - 20 - widthOf(y.ticks.map(String));
  const middle = (top + bottom) / 2;
  const axes = [
    x.ticks.map((tick) => [line(x(tick), top, x(tick), bottom, GRID), label(x(tick), bottom + 12, tick, MIDDLE)]),
    y.ticks.map((tick) => [line(left, y(tick), right, y(tick), GRID), label(left - 6, y(tick), tick, END)]),
    stroked(`M${left} ${top}V${bottom}H${right}`, FAINT),
    label((left + right) / 2, bottom + 32, xTitle, MIDDLE),
    label(side, middle, yTitle, { ...MIDDLE, transform: `rotate(-90 ${side} ${middle})` }),
  ];
  return { x, y, axes };
}

const polyline = (points) => `M${points.map(([x, y]) => `${x.toFixed(1)} ${y.toFixed(1)}`).join("L")}`;
