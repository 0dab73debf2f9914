// What the keys and the buttons do.
"use strict";

const deeds = []; // What this tab has done: a skipped row, or null for a change that the server has.
let undoing = null; // While an undo is on its way, the actions that have come since.

// A key that follows an undo is meant for the row that the undo brings back, so it waits for that.
function perform(name, argument) {
  if (store.offline) return;
  if (undoing) undoing.push([name, argument]);
  else actions[name](argument);
  update();
}

const rowsInWords = (rows) => (rows.length > 1 ? counted(rows.length, "row") : `Row ${rows[0]}`);

function change(path, changes, shown = []) {
  deeds.push(null);
  return postInOrder(path, changes, shown);
}

// A question in the Ask view was open when it came on show, whatever another tab has said since.
function answer(rows, labelOf) {
  const changes = rows.map((row) =>
    ({ row, was: ui.view === "ask" ? null : ownLabel(row), label: labelOf(row) }));
  change("answers", changes,
    changes.map(({ row, was, label }) => ({ row, label, confirmed: was !== null && label !== null })));
}

// In the Grid only open questions come next, so that a key too many overwrites nothing.
function advance() {
  if (ui.view === "ask") return void (ask.row = null);
  if (ui.view === "check") return tiles.chosen.clear();
  const last = tiles.shown.findLastIndex(({ row }) => tiles.chosen.has(row));
  chooseTile(tiles.shown.findIndex(({ row }, place) =>
    place > last && (ui.view === "doubts" || isOpen(store.questions.get(row)))));
}

function settleDoubts(labelOf, done) {
  if (!tiles.chosen.size) return;
  tell(`${rowsInWords(chosenRows())} ${done}`);
  answer(chosenRows(), labelOf);
  advance();
}

// They are chosen by the answers so far, and asked next.
async function addQuestions(path, argument, busy) {
  if (ask.busy || !store.state.ready) return;
  ask.busy = busy;
  show("ask");
  deeds.push(null);
  ask.urgent = [...(await post(path, argument) ?? []), ...ask.urgent];
  ask.busy = "";
  update();
}

// Brings the rows that an undo has changed into sight. `before` are the questions as they were.
function reveal(rows, before) {
  const kept = rows.filter((row) => store.questions.has(row)), label = ownLabel(rows[0]);
  tell("Undone: ", rowsInWords(rows).toLowerCase(),
    ...(rows.length === 1 && label !== null ? [" is again ", classTag(label)] : []));
  if (ui.view === "ask" && kept.length === 1 && isOpen(store.questions.get(kept[0]))) {
    ask.skipped.delete(kept[0]);
    ask.urgent.unshift(kept[0]);
    ask.row = kept[0];
  } else if (rows.every((row) => tilePlace(row) >= 0)) {
    chooseNothing();
    if (ui.view !== "check") chooseTile(tilePlace(rows.at(-1)));
  } else if (kept.length === rows.length && ui.view !== "check") {
    show("grid");
    openGridAt(rows.at(-1));
  } else if (ui.view === "check") show("check");
  else if (before.get(rows[0])?.label) show("check", { rows });
}

async function undo() {
  if (ask.busy) return;
  const skipped = deeds.pop() ?? null;
  if (skipped !== null) {
    ask.skipped.delete(skipped);
    show("ask");
    ask.urgent.unshift(skipped);
    return tell(`Row ${skipped} is no longer skipped`);
  }
  undoing = [];
  const before = store.questions, rows = await postInOrder("undo", {});
  if (rows?.length) reveal(rows, before);
  else if (rows) tell("There is nothing to undo");
  const queued = undoing;
  undoing = null;
  update();
  for (const parts of queued) perform(...parts);
}

const neighbourOf = (list, item, step) => list.at((list.indexOf(item) + step) % list.length);

function visit(view, argument) {
  tell(view === "check" ? "Mark the exceptions first" : "");
  show(view, argument);
}

const actions = {
  ...Object.fromEntries(Object.keys(views).map((view) => [view, (argument) => visit(view, argument)])),
  view: (step) => visit(neighbourOf(Object.keys(views), ui.view, step)),
  pick(label) {
    const rows = chosenRows();
    if (!rows.length) return tell(hasTiles() ? "Choose a tile first" : "No question is on show");
    if (ui.view === "doubts" && doubts.topic === "disputes")
      change("decisions", rows.map((row) => ({ row, was: null, label })));
    else answer(rows, () => label);
    tell(`${rowsInWords(rows)}: `, classTag(label), store.classes.has(label) ? null : ", a new class");
    advance();
  },
  confirm() {
    if (ui.view === "doubts") return chosenRows().every(suggestionFor) && settleDoubts(suggestionFor, "changed");
    const changes = ui.view === "check" && check.seen ? confirmations() : [];
    if (!changes.length) return;
    change("answers", changes, changes);
    const left = changes.filter(({ label }) => label === null).length;
    tell(`${counted(changes.length - left, "row")} confirmed`, left ? `; ${left} left for Ask` : null);
    loadPage();
  },
  // An answer in the Grid or among the doubts becomes a question again. Anything else is dropped.
  clear() {
    const rows = hasTiles() ? chosenRows().filter((row) => store.questions.has(row)) : [];
    const answered = rows.filter((row) => ownLabel(row) !== null);
    if (!rows.length) return;
    if (answered.length && ui.view !== "check") answer(answered, () => null);
    else change("withdrawals", rows.map((row) => ({ row, was: ownLabel(row), label: null })));
    tell(`${rowsInWords(rows)} cleared`);
    chooseNothing();
  },
  skip() {
    if (ui.view === "doubts") return doubts.topic !== "disputes" && settleDoubts(settledLabel, "kept");
    if (ui.view === "check") return tiles.cursor !== null && toggleTile(tiles.cursor);
    if (ui.view === "ask" && ask.row === null) return actions.unskip();
    if (ui.view === "ask") {
      ask.skipped.add(ask.row);
      deeds.push(ask.row);
    }
    advance();
  },
  unskip: () => ask.skipped.clear(),
  undo,
  mixed() {
    const [row] = chosenRows(), question = store.questions.get(row);
    if (isOpen(question) && question.purpose === "train")
      addQuestions("mixed", { row }, "Splitting the cluster");
  },
  more() {
    show("ask");
    postInOrder("more", {});
  },
  // An audit that is under way is finished first.
  audit() {
    const open = store.questions.open().filter((q) => q.purpose === "audit").map((q) => q.row);
    if (!open.length) return addQuestions("audit", {}, "Drawing rows at random");
    open.forEach((row) => ask.skipped.delete(row));
    ask.urgent.unshift(...open);
    show("ask");
  },
  find: (label) => addQuestions("find", { label }, `Looking for more of ${label}`),
  rename: (name) => store.classes.size && openRename(name),
  async renamed() {
    const from = byId("old-name").value, to = mergedName() ?? byId("new-name").value.trim();
    byId("rename").close();
    if (!to || !(await change("rename", { from, to }))) return;
    tell(`${from} is now `, classTag(to));
    if (ui.view === "check") show("check");
    update();
  },
  order(order) {
    Object.assign(check, { surest: order === "surest", answered: order === "answers" });
    show("check");
  },
  nextClass(step) {
    const names = store.result?.classes.map(({ name }) => name);
    if (names) show("check", { label: neighbourOf(names, check.scope?.label, step) });
  },
  turn(step) {
    if (!hasTiles() || !byId("toolbar").querySelector(`[data-do="turn"][data-with="${step}"]:enabled`)) return;
    tiles.first = Math.max(tiles.first + step * (ui.view === "check" ? checkLayout().count : GRID_PAGE), 0);
    chooseNothing();
    if (ui.view === "check") loadPage();
  },
  arrow([key, extend]) {
    const place = placeBeyond(key);
    if (ui.view !== "check" || extend) chooseTile(place, extend);
    else if (tiles.shown.length) pointAt(tiles.shown[place].row);
  },
  tile([row, extend, add]) {
    if (!extend && (add || ui.view === "check")) toggleTile(row);
    else chooseTile(tilePlace(row), extend);
  },
  help: () => byId("help").showModal(),
  close() {
    document.querySelector("dialog[open]:not(#offline)")?.close();
    byId("notices").replaceChildren();
    chooseNothing();
  },
};
