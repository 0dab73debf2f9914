// What the keys and the buttons do.
"use strict";

const VIEWS = ["ask", "grid", "result", "doubts"];
const PRELOADED = 3;

let urgent = []; // Rows to ask about before the others.
const deeds = []; // What can be undone: {row, step, changes}; `step` is a promise.

function waitingRows() {
  const rows = new Set([...urgent, ...store.questions.keys()]);
  return [...rows].filter((row) => isOpen(store.questions.get(row)) && !ui.skipped.has(row));
}

function update() {
  const rows = waitingRows();
  if (!store.questions.has(ui.asked)) ui.asked = ui.busy ? null : rows[0] ?? null;
  draw();
  for (const row of rows.slice(0, PRELOADED))
    preload([row, ...(store.members.get(row)?.sample ?? [])]);
}

function choose(position, extend = false) {
  const tiles = document.querySelectorAll(".tile");
  if (!tiles.length) return;
  ui.cursor = Math.min(Math.max(position, 0), tiles.length - 1);
  if (!extend || ui.anchor === null) ui.anchor = ui.cursor;
  tiles[ui.cursor].scrollIntoView({ block: "nearest" });
}

function show(view) {
  Object.assign(ui, { view, asked: null, anchor: null, cursor: null });
  update();
  if (view === "grid")
    choose(allTiles().findIndex((tile) => isOpen(store.questions.get(tile.row))));
  if (view === "doubts") choose(0);
}

function advance() {
  if (ui.view === "ask") ui.asked = null;
  else choose(ui.cursor === null ? 0 : Math.max(ui.anchor, ui.cursor) + 1);
}

// A question in the Ask view was open when it came on show, whatever another tab has said since.
function answer(label) {
  const seen = (row) => (ui.view === "ask" ? null : store.questions.get(row)?.label ?? null);
  const changes = chosenRows().map((row) => ({ row, was: seen(row), label }))
    .filter((change) => change.was !== null || label !== null);
  if (!changes.length) return;
  deeds.push({ row: changes[0].row, changes, step: postInOrder("answers", changes, changes) });
  advance();
}

// Questions are chosen by the answers so far, so those are saved first.
async function addQuestions(path, argument, busy) {
  if (ui.busy || !store.state.ready) return;
  ui.busy = busy;
  show("ask");
  const known = new Set(store.questions.keys());
  const step = post(path, lastInOrder.then(() => argument));
  deeds.push({ row: argument.row, step });
  await step;
  urgent = [...[...store.questions.keys()].filter((row) => !known.has(row)), ...urgent];
  ui.busy = "";
  update();
}

// The tile that is nearest among those on the next line up or down.
function tileBeyond(direction) {
  const boxes = [...document.querySelectorAll(".tile")].map((t) => t.getBoundingClientRect());
  const from = boxes[ui.cursor];
  const cost = (box) => (box.top - from.top) * direction < from.height / 2 ? Infinity
    : 100 * Math.abs(box.top - from.top) + Math.abs(box.left - from.left);
  return boxes.reduce((best, box, i) => (cost(box) < cost(boxes[best]) ? i : best), ui.cursor);
}

const actions = {
  skip() {
    if (ui.view === "ask" && ui.asked === null) return actions.unskip();
    if (ui.view === "ask") {
      ui.skipped.add(ui.asked);
      deeds.push({ row: ui.asked });
    }
    advance();
  },
  unskip: () => ui.skipped.clear(),
  undo() {
    if (ui.busy || !deeds.length) return;
    const { row, step, changes = [] } = deeds.pop();
    const shown = changes.map((change) => ({ row: change.row, label: change.was }));
    if (step) postInOrder("undo", step, shown);
    ui.skipped.delete(row);
    urgent.unshift(row);
    ui.asked = changes.some((change) => change.was !== null) ? null : row ?? null;
    const position = allTiles().findIndex((tile) => tile.row === row);
    if (ui.view !== "ask" && position >= 0) choose(position);
  },
  mixed() {
    const [row] = chosenRows(), question = store.questions.get(row);
    if (isOpen(question) && question.purpose === "train")
      addQuestions("mixed", { row }, "Splitting the cluster");
  },
  clear: () => answer(null),
  more: () => addQuestions("more", { audit: false }, "Choosing the questions that are worth most"),
  audit: () => addQuestions("more", { audit: true }, "Drawing rows at random"),
  doubts: () => show("doubts"),
  previousView: () => show(VIEWS.at(VIEWS.indexOf(ui.view) - 1)),
  nextView: () => show(VIEWS[(VIEWS.indexOf(ui.view) + 1) % VIEWS.length]),
  type: () => byId("name").focus(),
  help: () => byId("help").showModal(),
  close() {
    byId("notices").replaceChildren();
    ui.anchor = ui.cursor = null;
  },
};

const actionKeys = {
  " ": "skip", Backspace: "undo", "/": "mixed", Delete: "clear", "+": "more", "#": "audit",
  "!": "doubts", "[": "previousView", "]": "nextView", Enter: "type", "?": "help", Escape: "close",
};

const moves = {
  ArrowLeft: () => ui.cursor - 1, ArrowRight: () => ui.cursor + 1,
  ArrowUp: () => tileBeyond(-1), ArrowDown: () => tileBeyond(1),
};

function typeKey(event) {
  const field = byId("name"), name = field.value.trim();
  if (event.isComposing || !["Enter", "Escape"].includes(event.key)) return false;
  if (event.key === "Enter" && name) answer(name);
  field.value = "";
  field.blur();
  return true;
}

// Says whether the key was used. A held key answers only once.
function pressKey(event) {
  const { key, target } = event;
  if (byId("help").open) return false;
  if (target === byId("name")) return typeKey(event);
  if (target.closest("button, a") && [" ", "Enter"].includes(key)) return false;
  const shortcut = (event.ctrlKey || event.metaKey || event.altKey) &&
    !event.getModifierState("AltGraph");
  if (shortcut && key !== "z") return false;
  const name = shortcut ? "undo" : actionKeys[key], label = store.state.keys[key.toLowerCase()];
  if (moves[key] && ui.view !== "ask") choose(ui.cursor === null ? 0 : moves[key](), event.shiftKey);
  else if (event.repeat) return Boolean(name || label);
  else if (name) actions[name]();
  else if (label) answer(label);
  else {
    if ([...key].length === 1) actions.type(); // The key itself then lands in the field.
    return false;
  }
  return true;
}

function click(event) {
  if (event.target === byId("help")) byId("help").close();
  const target = event.target.closest("button, .tile");
  if (!target) return;
  const { view, label, position, do: name } = target.dataset;
  if (event.detail || view) target.blur(); // Space and Enter go back to being keys of the page.
  if (view) show(view);
  else if (name) actions[name]();
  else if (position) choose(Number(position), event.shiftKey);
  else answer(label);
  update();
}

async function start() {
  store.pool = await getJson("pool");
  byId("source").textContent = store.pool.source.replace(/\/+$/, "").split("/").pop();
  byId("pool-note").textContent = counted(store.pool.rows, "row");
  document.body.classList.toggle("table", isTable());
  Object.assign(store, { onChange: update, onNotice: showNotice });
  addEventListener("keydown", (event) => {
    if (!pressKey(event)) return;
    event.preventDefault();
    update();
  });
  addEventListener("click", click);
  addEventListener("resize", update);
  addEventListener("beforeunload", (event) => store.unsaved.length && event.preventDefault());
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", update);
  poll();
}

start().catch((error) => showNotice(error.message));
