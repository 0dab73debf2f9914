// The Check view: a page of rows with the labels that the result gives them. The person marks the
// exceptions and confirms the rest. A page is what fits on the screen, so no row is confirmed unseen.
"use strict";

const LEAST_LOOK_MILLISECONDS = 400;

const check = {
  scope: {}, // One of {label}, {unreached}, {text}, {dots} and {rows}.
  surest: false, // First.
  answered: false, // Shows a class's answers instead of its other rows.
  page: null, // {total, layout, rows: [{row, label, confidence}]}; it stays until the person moves on.
  wanted: 0, // Counts the requests for a page.
  seen: false, // It has been on show for long enough to confirm it.
};

async function loadPage() {
  const wanted = ++check.wanted, { scope, surest, answered } = check;
  Object.assign(check, { page: null, seen: false });
  chooseNothing();
  drawCheck();
  const layout = tilesThatFit(!scope.label || answered);
  await lastInOrder;
  const query = { ...scope, surest, answered, first: tiles.first, count: layout.count };
  const page = await getJson("list", query, "POST").catch((error) => {
    showNotice(error.message);
    return { total: 0, rows: [] };
  });
  if (wanted !== check.wanted || ui.view !== "check") return;
  if (!page.rows.length && tiles.first) {
    tiles.first = 0;
    return loadPage();
  }
  check.page = { ...page, layout };
  update();
  do await new Promise((done) => setTimeout(done, LEAST_LOOK_MILLISECONDS));
  while (wanted === check.wanted && byId("view").querySelector(".loading"));
  check.seen ||= wanted === check.wanted;
  update();
}

function openCheck(scope = check.scope) {
  const gone = "label" in scope && !store.classes.has(scope.label);
  const first = store.result?.classes[0]?.name;
  check.scope = gone || !Object.keys(scope).length ? (first ? { label: first } : {}) : scope;
  tiles.first = 0;
  loadPage();
}

// The marked rows become open questions, and the others answers.
function confirmations() {
  return tiles.shown.filter(({ row, label, guess }) =>
    label === null && guess !== null && !store.questions.has(row))
    .map(({ row, guess }) => ({ row, was: null, label: tiles.chosen.has(row) ? null : guess }));
}

function scopeMenu() {
  const { scope } = check, { classes = [], unreached = 0 } = store.result ?? {};
  const option = (text, value) => new Option(text, JSON.stringify(value));
  const other = scope.text ? `Search: ${scope.text}` : scope.dots ? "A part of the map"
    : scope.rows ? "What was undone" : null;
  const menu = element("select", "", other && option(other, scope),
    ...classes.map(({ name }) => option(name, { label: name })),
    unreached ? option("Rows that no answer reaches", { unreached: true }) : null);
  return Object.assign(menu, { id: "scope", ariaLabel: "Rows to check", value: JSON.stringify(scope) });
}

function checkTools() {
  const { scope, page, surest, answered } = check;
  return [scopeMenu(),
    segments("order", scope.label && answered ? "answers" : surest ? "surest" : "unsure", [
      ["unsure", "Least sure"], ["surest", "Surest"], ...(scope.label ? [["answers", "Checked"]] : [])]),
    scope.label ? action("find", "Find more",
      { argument: scope.label, title: "Ask about the rows likeliest to be of this class" }) : null,
    page ? pager(page.total, page.layout.count) : null];
}

function drawCheck() {
  const { scope, page, surest, answered } = check;
  tiles.shown = (page?.rows ?? []).map(({ row, label: guess, confidence }) => {
    const label = settledLabel(row);
    const note = label !== null ? "✓" : confidence === null ? "" : percent(confidence, 0);
    return { row, label, guess, note };
  });
  const names = store.result?.classes.map(({ name }) => name);
  drawToolbar([scope, surest, answered, page?.total, names, store.result?.unreached > 0], checkTools);
  drawTiles(!page ? waiting("") : Object.keys(scope).length
    ? message("No rows", scope.label && !answered ? "Every row of this class is checked." : "None fits.")
    : message("Nothing to check yet", "Answer questions of two classes or more first."), page?.layout);
}
