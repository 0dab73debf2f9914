// What the Grid, Check and Doubts views share: a page of tiles, some of which are chosen.
"use strict";

const TILE_GAP = 8, TILE_FRAME = 34;

const tiles = {
  shown: [], // [{row, label, guess, implied, note, strong}]
  first: 0, // The place of the first among all that the view has.
  chosen: new Set(), // Of rows, as are the rest.
  anchor: null, // Where a choice with Shift starts.
  cursor: null,
  inspected: null,
};

const tilePlace = (row) => tiles.shown.findIndex((tile) => tile.row === row);
const tileOf = (row) => byId("view").querySelector(`.tile[data-row="${row}"]`);

// Tiles that show names of classes are as wide as those need, within reason.
function tileSize(named = true) {
  const [width, height] = rowKind().tile;
  const letters = Math.max(0, ...store.state.classes.map(({ name }) => name.length));
  const wanted = ui.view === "check" ? Math.min(7 * letters + 64, 250) : Math.min(7 * letters + 30, 150);
  return { width: named ? Math.max(width, wanted) : width, height };
}

// The size of tiles that fill the view, and how many of them do.
function tilesThatFit(named) {
  const { width, height } = tileSize(named), { clientWidth, clientHeight } = byId("view");
  const fit = (room, size) => Math.max(Math.floor((room + TILE_GAP) / (size + TILE_GAP)), 1);
  const down = fit(clientHeight, (store.pool.fields.length ? 1 : 0.85) * height + TILE_FRAME);
  return { width, height: Math.floor((clientHeight + TILE_GAP) / down) - TILE_GAP - TILE_FRAME,
    count: fit(clientWidth, width) * down };
}

function chooseNothing() {
  Object.assign(tiles, { chosen: new Set(), anchor: null, cursor: null, inspected: null });
}

// With `extend`, all from the anchor to there. A place without a tile chooses nothing.
function chooseTile(place, extend = false) {
  const row = tiles.shown[place]?.row;
  if (row === undefined) return chooseNothing();
  if (!extend || tilePlace(tiles.anchor) < 0) tiles.anchor = row;
  const ends = [tilePlace(tiles.anchor), place].sort((a, b) => a - b);
  tiles.chosen = new Set(tiles.shown.slice(ends[0], ends[1] + 1).map((tile) => tile.row));
  pointAt(row);
}

function pointAt(row) {
  tiles.cursor = tiles.inspected = row;
  tileOf(row)?.scrollIntoView({ block: "nearest" });
}

function toggleTile(row) {
  if (!tiles.chosen.delete(row)) tiles.chosen.add(row);
  tiles.anchor = tiles.inspected = row;
}

// The place that an arrow leads to.
function placeBeyond(key) {
  const list = byId("view").querySelector(".tiles"), place = tilePlace(tiles.cursor);
  if (!list || place < 0) return 0;
  const across = getComputedStyle(list).gridTemplateColumns.split(" ").length;
  const next = place + { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -across, ArrowDown: across }[key];
  return tiles.shown[next] ? next : place;
}

function pager(total, size) {
  const { first, shown } = tiles;
  const turn = (step, text, ariaLabel, disabled) =>
    action("turn", text, { argument: step, className: "round", ariaLabel, disabled });
  if (total <= size && !first) return hint(counted(total, "row"));
  return element("div", "pager", turn(-1, "‹", "Previous page", !first),
    hint(`${number(first + 1)}–${number(first + shown.length)} of ${number(total)}`),
    turn(1, "›", "Next page", first + size >= total));
}

const tileElement = ({ row }) => Object.assign(withData(
  element("div", "tile", rowKind().small(row), element("div", "caption")), { row }), { role: "option" });

// A tile's `label` is its row's answer, and its `guess` is what the result says of a row without one;
// that is not written out where the page has `implied` it.
function drawTiles(empty, { width, height } = tileSize()) {
  const rows = tiles.shown.map((tile) => tile.row);
  tiles.chosen = new Set(rows.filter((row) => tiles.chosen.has(row)));
  if (!rows.includes(tiles.cursor)) tiles.cursor = null;
  if (!rows.includes(tiles.inspected)) tiles.inspected = null;
  fill(byId("view"), ["tiles", rows.length ? rows : empty.textContent], () => {
    if (!rows.length) return [empty];
    if (store.pool.kind !== "photos") preload(rows);
    const list = element("div", "tiles", ...tiles.shown.map(tileElement));
    return [Object.assign(list, { role: "listbox", ariaMultiSelectable: true, ariaLabel: "Rows" })];
  });
  byId("view").style.setProperty("--width", `${width}px`);
  byId("view").style.setProperty("--height", `${height}px`);
  byId("view").querySelectorAll(".tile").forEach((tile, place) => {
    const { row, label = null, guess = null, implied, note = "", strong = false } = tiles.shown[place];
    const name = label ?? (implied ? null : guess);
    tile.ariaSelected = tiles.chosen.has(row);
    tile.className = ["tile", strong && "strong", row === tiles.cursor && "cursor",
      label === null && "unanswered"].filter(Boolean).join(" ");
    fill(tile.lastChild, [name, classColour(name), note], () =>
      [name === null ? null : classTag(name), note ? element("small", "", ...wrappable(note)) : null]);
  });
}

function drawToolbar(inputs, build) {
  byId("toolbar").hidden = false;
  fill(byId("toolbar"), [inputs, tiles.first, tiles.shown.length], build);
}

// ---- The Grid view: this person's questions ----

const GRID_PAGE = 200;

// Turns to the page of a row's question, and chooses it.
function openGridAt(row) {
  const all = store.questions.rows(), place = all.indexOf(row);
  const at = place < 0 ? Math.max(all.length - 1, 0) : place;
  tiles.first = at - (at % GRID_PAGE);
  drawGrid();
  chooseTile(tilePlace(row));
}

function drawGrid() {
  const all = store.questions.rows();
  if (tiles.first >= all.length) tiles.first = 0;
  tiles.shown = all.slice(tiles.first, tiles.first + GRID_PAGE).map(store.questions.get)
    .map(({ row, label, purpose }) => ({ row, label, note: purpose === "audit" ? "audit" : "" }));
  drawToolbar(["grid", all.length], () => [
    hint("Your questions. Choose tiles, with Shift for several, and give them a class."),
    pager(all.length, GRID_PAGE)]);
  drawTiles(message("No questions yet", "They appear here as they are asked."));
}
