// The Check view: a page of rows with the labels that the result gives them. The person marks the
// exceptions and confirms the rest. A page is what fits on the screen, so no row is confirmed unseen.
"use strict";

const LEAST_LOOK_MILLISECONDS = 400;

const check = {
  scope: null, // One of {all}, {label}, {unreached}, {text}, {dots} and {rows}.
  surest: false, // First.
  answered: false, // Shows the rows that have an answer, instead of those that have no question.
  page: null, // {total, rows: [{row, label, confidence}]}; it stays until the person moves on.
  wanted: 0, // Counts the requests for a page.
  seen: false, // It has been on show for long enough to confirm it.
};

// These show every row that fits them, checked or not.
const showsAll = ({ text, rows }) => Boolean(text ?? rows);
const checkLayout = () => tilesThatFit(!check.scope.label || check.answered);

async function loadPage() {
  const wanted = ++check.wanted, { scope, surest, answered } = check;
  Object.assign(check, { page: null, seen: false });
  chooseNothing();
  drawCheck();
  await lastInOrder;
  const query = { ...scope, ...(showsAll(scope) ? {} : { answered, unasked: !answered }), surest,
    first: tiles.first, count: checkLayout().count };
  const page = await getJson("list", query, "POST").catch((error) => {
    showNotice(error.message);
    return { total: 0, rows: [] };
  });
  if (wanted !== check.wanted || ui.view !== "check") return;
  if (!page.rows.length && tiles.first) {
    tiles.first = 0;
    return loadPage();
  }
  check.page = page;
  update();
  do await new Promise((done) => setTimeout(done, LEAST_LOOK_MILLISECONDS));
  while (wanted === check.wanted && byId("view").querySelector(".loading"));
  check.seen ||= wanted === check.wanted;
  update();
}

function openCheck(scope = check.scope) {
  const first = store.result?.classes.find(({ rows, checked }) => rows > checked)?.name;
  const stands = scope && (!scope.label || store.classes.has(scope.label));
  check.scope = stands ? scope : first ? { label: first } : { all: true };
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
    option("All classes", { all: true }),
    unreached ? option("Rows that no answer reaches", { unreached: true }) : null);
  return Object.assign(menu, { id: "scope", ariaLabel: "Rows to check", value: JSON.stringify(scope) });
}

function checkTools() {
  const { scope, page, surest, answered } = check;
  return [scopeMenu(),
    segments("order", !showsAll(scope) && answered ? "answers" : surest ? "surest" : "unsure", [
      ["unsure", "Least sure"], ["surest", "Surest"], ...(showsAll(scope) ? [] : [["answers", "Checked"]])]),
    scope.label ? action("find", "Find more",
      { argument: scope.label, title: "Ask about the rows likeliest to be of this class" }) : null,
    page ? pager(page.total, tiles.shown.length) : null];
}

// If the view has shrunk meanwhile, the page is shorter.
function drawCheck() {
  const { scope, page, surest, answered } = check, layout = checkLayout();
  tiles.shown = (page?.rows ?? []).slice(0, layout.count).map(({ row, label, confidence }) => {
    const answer = settledLabel(row);
    const note = answer !== null ? "✓" : confidence === null ? "" : percent(confidence, 0);
    return { row, label: answer, guess: label, implied: label === scope.label, note };
  });
  const names = store.result?.classes.map(({ name }) => name);
  drawToolbar([scope, surest, answered, page?.total, names, store.result?.unreached > 0], checkTools);
  const why = showsAll(scope) ? "None fits." : answered ? "None is checked yet." : "All are checked.";
  drawTiles(page ? message("No rows", why) : waiting(""), layout);
}
