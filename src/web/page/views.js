// Draws the store and the state of this tab: the view on show, and what is around it.
"use strict";

const ui = { view: "ask" };

const views = {
  ask: { draw: drawAsk, open: () => (ask.row = null) },
  grid: { draw: drawGrid, open: () => openGridAt(store.questions.open()[0]?.row) },
  check: { draw: drawCheck, open: openCheck },
  doubts: { draw: drawDoubts, open: openDoubts },
  result: { draw: drawResult, open() {} },
};

const hasTiles = () => !["ask", "result"].includes(ui.view);

function show(view, argument) {
  ui.view = document.body.dataset.view = view;
  tiles.shown = [];
  chooseNothing();
  views[view].open(argument);
}

// The rows that a class would be given to. In Check the cursor only counts while it has no answer.
function chosenRows() {
  if (ui.view === "ask") return ask.row === null ? [] : [ask.row];
  const pointed = tiles.cursor !== null && settledLabel(tiles.cursor) === null;
  return ui.view === "check" && !tiles.chosen.size && pointed ? [tiles.cursor] : [...tiles.chosen];
}

function drawHeader() {
  const { questions, result } = store;
  const answered = questions.count() - questions.open().length, total = questions.count() + store.state.owed;
  byId("count").textContent = ui.view === "check"
    ? `${percent(store.state.checked / store.pool.rows)} checked` : `${number(answered)} of ${number(total)}`;
  Object.assign(byId("progress"), { max: total || 1, value: answered });
  fill(byId("estimate"), [result?.estimate, result?.trend], () => (result?.estimate == null ? []
    : [result.trend.length > 1 ? trendLine(result.trend) : null,
      element("b", "", roughly(result.estimate)), element("small", "", "estimated")]));
  const saved = store.unsaved.length ? "Saving" : store.offline ? "Offline"
    : store.failure ? "Not saved" : "Saved";
  Object.assign(byId("saved"), { textContent: saved, title: store.pool.answers }).dataset.is = saved;
  const pressing = strongDoubts() + store.disputes.length;
  Object.assign(byId("strong"), { hidden: !pressing, textContent: pressing });
  for (const tab of document.querySelectorAll("nav button"))
    tab.ariaCurrent = tab.dataset.do === ui.view;
}

function controls() {
  const chosen = chosenRows(), none = !chosen.length;
  const clear = ["clear", "Clear", { key: "Del", disabled: !chosen.some((row) => store.questions.has(row)) }];
  if (ui.view === "ask")
    return [["skip", "Skip", { key: "Space", disabled: none }],
      ["mixed", "Mixed", { key: "/", disabled: store.questions.get(ask.row)?.purpose !== "train" }]];
  if (ui.view === "doubts")
    return [["skip", "Keep", { key: "Space", disabled: none || doubts.topic === "disputes" }],
      ["confirm", "Take the suggestion", { key: "=", disabled: none || !chosen.every(suggestionFor) }], clear];
  if (ui.view !== "check") return ui.view === "grid" ? [clear] : [];
  const count = confirmations().filter(({ label }) => label !== null).length;
  return [["confirm", `Confirm ${counted(count, "row")}`,
    { key: "=", className: "primary", disabled: !check.seen || !confirmations().length }], clear];
}

function drawFooter() {
  const buttons = [...controls(), ["undo", "Undo", { key: "⌫" }]];
  fill(byId("controls"), buttons, () => buttons.map((parts) => action(...parts)));
}

// While nothing can be saved, the page takes nothing.
function drawOffline() {
  const dialog = byId("offline");
  byId("why-offline").textContent = store.offline;
  if (store.offline && !dialog.open) dialog.showModal();
  if (!store.offline) dialog.close();
}

function drawAside() {
  const row = hasTiles() ? tiles.inspected : null;
  byId("inspector").hidden = row === null;
  fill(byId("inspector"), [row], () => (row === null ? [] : [rowTitle(row), rowKind().large(row)]));
  drawClassSizes();
  drawMap(byId(ui.view === "result" ? "large-map" : "map"), ui.view === "ask" ? ask.row : null);
  document.body.dataset.current = !store.unsaved.length && !loadResult.running && !follow.running;
}

// The next question never waits for the aside.
const drawAsideSoon = coalesced(() => afterFrame().then(drawAside));

function update() {
  advanceQuestion();
  byId("result").hidden = byId("downloads").hidden = ui.view !== "result" || !store.result;
  views[ui.view].draw();
  drawPicker();
  drawHeader();
  drawFooter();
  drawOffline();
  document.body.dataset.current = false;
  drawAsideSoon();
}
