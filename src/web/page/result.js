// The Result view: how good the labels are, the map, and each class.
"use strict";

const SVG = "http://www.w3.org/2000/svg";

// An estimate never claims 100%.
const roughly = (share) => `${Math.min(Math.round(100 * share), 99)}%`;

// The estimate against the number of answers.
function trendLine(trend) {
  const svg = document.createElementNS(SVG, "svg"), line = document.createElementNS(SVG, "polyline");
  const xs = spanOver(trend.map(([answers]) => answers), 100, 2);
  const ys = spanOver(trend.map(([, estimate]) => estimate), 30, 3, 0.1);
  line.setAttribute("points", xs.map((x, i) => `${x},${30 - ys[i]}`).join(" "));
  svg.setAttribute("viewBox", "0 0 100 30");
  svg.setAttribute("preserveAspectRatio", "none");
  svg.classList.add("trend");
  svg.append(line);
  return svg;
}

const figure = (title, value, text, ...more) => element("section", "card figure",
  element("h2", "", title), element("b", "", value), hint(text), element("div", "actions", ...more));

function estimateFigure({ estimate, trend }) {
  const [answers, first] = trend[0] ?? [];
  const made = figure("Estimated accuracy", estimate === null ? "–" : roughly(estimate),
    "From held-out answers. Only an audit measures it." +
    (trend.length > 1 ? ` It was ${roughly(first)} at ${counted(answers, "answer")}.` : ""),
    action("more", "Ask me 25 more", { key: "+" }));
  if (trend.length > 1) made.children[1].append(trendLine(trend));
  return made;
}

function auditFigure({ audit, disagreed }) {
  const button = action("audit", "Audit", { key: "#" });
  if (!audit?.rows) return figure("Audited accuracy", "–", "Unknown until you audit some random rows.", button);
  return figure("Audited accuracy", percent(audit.accuracy),
    `95% interval ${percent(audit.low)} to ${percent(audit.high)}, ` +
    `from ${counted(audit.rows, "random row")}` +
    (audit.unanswered ? `; ${audit.unanswered} unanswered count both ways` : "") +
    (audit.missing ? `; of an earlier pool, until you audit ${audit.missing} more.` : "."),
    button, disagreed.length ? action("doubts", `${disagreed.length} disagreed`, { argument: "audit" }) : null);
}

function checkedFigure() {
  const { checked } = store.state, { rows } = store.pool;
  return figure("Checked", percent(checked / rows),
    `${number(checked)} of ${counted(rows, "row")} have a person's answer.`,
    action("check", "Check in bulk"));
}

function agreementFigure({ kappa, shared, disputed }) {
  return figure("Agreement", kappa === null ? "–" : `κ ${kappa.toFixed(2)}`,
    `Kappa, on the ${counted(shared, "row")} that several people answered.`,
    disputed.length ? action("doubts", counted(disputed.length, "dispute"), { argument: "disputes" }) : null);
}

function classTable({ classes, unreached }) {
  const most = Math.max(unreached, ...classes.map(({ rows }) => rows));
  const line = (title, rows, checked, name, ...buttons) => {
    const bar = coloured(element("div", "bar"), name);
    bar.style.width = percent(rows / most);
    return element("tr", "", element("th", "", title), element("td", "", bar),
      element("td", "", number(rows)), element("td", "", checked), element("td", "", ...buttons));
  };
  const lines = classes.map(({ name, rows, checked }) => line(classTag(name), rows, number(checked), name,
    action("check", "Check", { argument: { label: name } }), action("rename", "Rename", { argument: name })));
  if (unreached)
    lines.unshift(line("No answer reaches them", unreached, "", null,
      action("check", "Check", { argument: { unreached: true } })));
  const heads = [`${classes.length} classes`, "", "Rows", "Checked", ""];
  return element("table", "", element("thead", "", element("tr", "", ...heads.map((t) => element("th", "", t)))),
    element("tbody", "", ...lines));
}

function drawResult() {
  const { result, state } = store;
  byId("toolbar").hidden = true;
  fill(byId("view"), ["result", Boolean(result)], () => (result ? []
    : [message("No result yet", "Answer questions of two classes or more first.")]));
  if (!result) return;
  fill(byId("figures"), [result.version, state.version], () => [estimateFigure(result),
    auditFigure(result), checkedFigure(), state.agreement.shared ? agreementFigure(state.agreement) : null]);
  fill(byId("sizes"), [result.classes, result.unreached, picker.looks], () => [classTable(result)]);
}
