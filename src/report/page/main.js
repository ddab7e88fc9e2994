// Puts the page together from the result that it carries.

const WANG_HUNG = "Wang H, Hung S-L (2012). Phylogenetic tree selection by the adjusted k-means approach. Journal of Applied Statistics 39:643-655.";
const PAPERS = {
  score: [WANG_HUNG],
  select: [
    "Shimodaira H (2002). An approximately unbiased test of phylogenetic tree selection. Systematic Biology 51:492-508.",
    "Kishino H, Hasegawa M (1989). Journal of Molecular Evolution 29:170-179, for the KH test.",
    "Shimodaira H, Hasegawa M (1999). Molecular Biology and Evolution 16:1114-1116, for the SH test.",
    WANG_HUNG,
  ],
  mlm: ["Franco J, Crossa J (2002). The modified location model for classifying genetic resources. Crop Science 42:1719-1726."],
};

function provenance(result) {
  const text = (value) => (Array.isArray(value) ? value.join(", ") : typeof value === "object" ? JSON.stringify(value) : String(value));
  const settings = Object.entries({ version: `treesel ${result.version}`, ...result.settings, seed: result.seed })
    .filter(([, value]) => value !== null && text(value) !== "");
  return [
    html("h2", {}, "Settings"),
    table(["Setting", "Value"], settings.map(([name, value]) => [name, text(value)])),
    html("h2", {}, "Please cite"),
    html("ul", {}, PAPERS[result.command].map((paper) => html("li", {}, paper))),
  ];
}

function render(result) {
  const { size, sections } = result.command === "mlm" ? traitPage(result) : rankingPage(result);
  const input = (result.settings.alignment ?? result.settings.labels ?? result.settings.table)?.split("/").at(-1);
  const kicker = [`treesel ${result.command}`, input !== "-" && input, ...size].filter(Boolean).join(" · ");
  document.title = kicker;
  fill(document.getElementById("report"), {}, [
    html("p", { class: "kicker" }, kicker),
    html("h1", {}, result.headline),
    result.approximate && html("p", { class: "warning" }, `Approximate: ${result.approximation}.`),
    sections,
    provenance(result),
  ]);
}

render(JSON.parse(document.getElementById("result").textContent));
