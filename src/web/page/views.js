// Draws the store and `ui`, the state of this tab. A part is rebuilt only when its inputs change.
"use strict";

const MOST_TILES = 400;
const MOST_CLASSES_SHOWN = 60;

const ui = {
  view: "ask",
  asked: null, // The row on show. Only this tab's own keys move it.
  busy: "", // What the person is waiting for.
  skipped: new Set(),
  groups: [], // Of tiles: [{name, note, tiles: [{row, note}]}].
  anchor: null, // The chosen tiles run from this position...
  cursor: null, // ...to this one.
};

const byId = (id) => document.getElementById(id);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const allTiles = () => ui.groups.flatMap((group) => group.tiles);

function chosenRows() {
  if (ui.view === "ask") return ui.asked === null ? [] : [ui.asked];
  if (ui.cursor === null) return [];
  const first = Math.min(ui.anchor, ui.cursor), last = Math.max(ui.anchor, ui.cursor);
  return allTiles().slice(first, last + 1).map((tile) => tile.row);
}

function fill(target, inputs, build) {
  const key = JSON.stringify(inputs);
  if (target.builtFrom !== key) target.replaceChildren(...build());
  target.builtFrom = key;
}

function coloured(made, name) {
  made.style.setProperty("--class", classColour(name));
  return made;
}

const classTag = (name) => coloured(element("span", "tag", name), name);
const hint = (text) => element("p", "hint", text);

function action(name, key, text, className = "") {
  const button = element("button", className, element("kbd", "", key), text);
  button.dataset.do = name;
  return button;
}

const message = (title, text, ...more) =>
  element("div", "message", element("h2", "", title), hint(text), ...more);
const waiting = (title) => element("div", "message", element("div", "spinner"), hint(title));

// ---- The Ask view ----

function heirsPanel(question, members) {
  if (question.purpose === "audit")
    return message("Audit", "This row was drawn at random. Your answer checks the result and " +
      "never trains it, so nothing is suggested.");
  if (!members) return waiting("Finding the rows that it stands for");
  if (!members.sample.length) return message("On its own", "This row stands for no others.");
  return element("section", "members",
    element("h2", "", `${counted(members.size - 1, "more row")} will inherit the answer `,
      element("small", "", "a sample, from typical to unusual")),
    isTable() ? element("div", "scroll", fieldTable(members.sample))
      : element("div", "sample", ...members.sample.map(picture)));
}

function questionCard(question, members) {
  preload([question.row, ...(members?.sample ?? [])]);
  const elsewhere = question.label === null ? null
    : element("p", "hint", "Answered elsewhere meanwhile: ", classTag(question.label));
  const card = element("div", "question",
    element("section", "", rowTitle(question.row), largeRow(question.row), elsewhere),
    heirsPanel(question, members));
  card.dataset.row = question.row;
  return card;
}

function finished() {
  const open = [...store.questions.values()].filter(isOpen).length;
  return message(open ? `${counted(open, "question")} skipped` : "Every question has its answer",
    "More questions go where the result is least sure. An audit tells you how good it is.",
    element("div", "actions", open ? action("unskip", "Space", "Ask those again") : null,
      action("more", "+", "Ask me 25 more", "primary"),
      action("doubts", "!", "Check doubtful answers"), action("audit", "#", "Audit")));
}

function drawAsk() {
  const question = store.questions.get(ui.asked), members = store.members.get(ui.asked);
  const busy = ui.busy || (store.state.ready ? "" : `Studying ${counted(store.pool.rows, "row")}`);
  fill(byId("view"), ["ask", question ?? [busy, store.state.version, ui.skipped.size], members], () =>
    [question ? questionCard(question, members) : busy ? waiting(busy) : finished()]);
}

// ---- The views of tiles ----

const tileViews = {
  grid: {
    intro: "Every question. Choose tiles with the arrows or the mouse, with Shift for several, " +
      "and answer them with one key.",
    groups() {
      const all = [...store.questions.values()].filter((question) => question.purpose !== "mixed");
      const shown = all.length > MOST_TILES ? [...all.filter((q) => !isOpen(q)),
        ...all.filter(isOpen).slice(0, MOST_TILES)].slice(-MOST_TILES) : all;
      const tile = ({ row, purpose }) => ({ row, note: purpose === "audit" ? "audit" : "" });
      return shown.length ? [{ tiles: shown.map(tile) }] : [];
    },
  },
  result: {
    intro: "The least sure rows of each class. Choose one that is wrong, and answer it.",
    groups: () => (store.result?.classes ?? []).slice(0, MOST_CLASSES_SHOWN).map((found) => ({
      name: found.name,
      tiles: found.unsure.map(({ row, confidence }) =>
        ({ row, note: `${Math.round(100 * confidence)}%` })),
    })),
  },
  doubts: {
    intro: "Your answers that the answers around them agree with least. " +
      "Answer again to change one; Space keeps it.",
    groups: () => store.result ? [{
      tiles: store.result.doubtful.map(({ row, label, suggested, strong }) =>
        ({ row, strong, note: suggested === label ? "" : `or ${suggested}?` })),
    }] : [],
  },
};

function tileElement({ row, note, strong }, position) {
  const tile = element("div", "tile", smallRow(row),
    element("div", "caption", element("span", "answer"), element("small", "", note)));
  tile.classList.toggle("strong", Boolean(strong));
  Object.assign(tile.dataset, { row, position });
  return Object.assign(tile, { role: "option", title: `Row ${row}` });
}

function groupElements() {
  if (!ui.groups.length)
    return [message("Nothing to show yet", "Answer questions of two classes or more first.")];
  preload(allTiles().map((tile) => tile.row));
  let position = 0;
  return [hint(tileViews[ui.view].intro), ...ui.groups.map(({ name, tiles }) => {
    const list = element("div", "tiles", ...tiles.map((tile) => tileElement(tile, position++)));
    Object.assign(list, { role: "listbox", ariaMultiSelectable: true, ariaLabel: name ?? ui.view });
    return element("section", `group ${ui.view}`, name ? classTag(name) : null, list);
  })];
}

// Tiles keep their places while any is chosen, so that none slides under the next key.
function drawTiles() {
  if (ui.cursor === null) ui.groups = tileViews[ui.view].groups();
  fill(byId("view"), [ui.view, ui.groups], groupElements);
  const chosen = new Set(chosenRows());
  for (const tile of document.querySelectorAll(".tile")) {
    const row = Number(tile.dataset.row), label = store.questions.get(row)?.label ?? null;
    tile.ariaSelected = chosen.has(row);
    fill(tile.querySelector(".answer"), [label, classColour(label)], () =>
      label === null ? [] : [classTag(label)]);
  }
}

// ---- Around the view ----

function drawHeader() {
  const questions = [...store.questions.values()].filter((q) => q.purpose !== "mixed");
  const answered = questions.filter((question) => question.label !== null).length;
  byId("count").textContent = questions.length ? `${answered} of ${questions.length}` : "";
  Object.assign(byId("progress"), { max: questions.length || 1, value: answered });
  const saved = store.unsaved.length ? "Saving" : store.offline ? "Offline"
    : store.failure ? "Not saved" : "Saved";
  Object.assign(byId("saved"), { textContent: saved, title: store.pool.answers }).dataset.is = saved;
  const strong = store.result?.doubtful.filter((doubt) => doubt.strong).length;
  Object.assign(byId("strong"), { hidden: !strong, textContent: strong });
  for (const tab of document.querySelectorAll("[data-view]"))
    tab.ariaCurrent = tab.dataset.view === ui.view;
}

function chip({ name, key }) {
  const button = element("button", "chip", key ? element("kbd", "", key) : null,
    key === name.toLowerCase() ? null : element("span", "", name));
  button.dataset.label = name;
  return coloured(button, name);
}

function drawFooter() {
  const place = ({ key }) => (key ? key.charCodeAt(0) : 128);
  const classes = [...store.state.classes].sort((a, b) => place(a) - place(b));
  fill(byId("chips"), classes, () => classes.length ? classes.map(chip)
    : [hint("Press a digit, or type the name of a class. Each class then has a key of its own.")]);
  fill(byId("names"), classes, () => classes.map(({ name }) => new Option(name)));
}

function classBar({ name, rows }, most) {
  const bar = coloured(element("div", "bar"), name);
  bar.style.width = percent(rows / most);
  return element("div", "", element("span", "", name), element("div", "", bar),
    element("span", "", rows.toLocaleString("en")));
}

function drawAside() {
  const { result } = store, [row] = ui.view === "ask" ? [] : chosenRows();
  byId("inspector").hidden = row === undefined;
  fill(byId("inspector"), [row], () => (row === undefined ? [] : [rowTitle(row), largeRow(row)]));
  const sizes = (result?.classes ?? []).map(({ name, rows }) => ({ name, rows }));
  if (result?.unreached) sizes.push({ name: "not reached", rows: result.unreached });
  const most = Math.max(...sizes.map((size) => size.rows));
  fill(byId("classes"), [sizes, store.state.classes], () => result
    ? sizes.map((size) => classBar(size, most)) : [hint("Shown once there are two classes.")]);
  const audit = result?.audit;
  fill(byId("audit"), [audit], () => audit?.rows
    ? [element("b", "", percent(audit.accuracy)),
      hint(`95% interval ${percent(audit.low)} to ${percent(audit.high)}, ` +
        `from ${counted(audit.rows, "random row")}` +
        (audit.unanswered ? `; ${audit.unanswered} unanswered count both ways` : "") +
        (audit.missing ? `; of an earlier pool, until you audit ${audit.missing} more` : ""))]
    : [hint("Unknown until you audit some random rows.")]);
  document.body.classList.toggle("has-result", Boolean(result));
  document.body.dataset.current = result?.version === store.state.version && !store.unsaved.length;
  drawMap(byId("map"), ui.view === "ask" ? ui.asked : row);
}

// The next question never waits for the aside.
const drawAsideSoon = coalesced(() => afterFrame().then(drawAside));

function draw() {
  drawHeader();
  drawFooter();
  if (ui.view === "ask") drawAsk();
  else drawTiles();
  document.body.dataset.current = false;
  drawAsideSoon();
}

function showNotice(text) {
  const notices = byId("notices");
  if (notices.lastChild?.firstChild.textContent === text) return;
  notices.append(element("div", "", element("span", "", text), action("close", "Esc", "Close")));
}
