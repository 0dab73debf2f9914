// Turns keys, clicks and taps into actions, and starts the page.
"use strict";

const DOUBLE_TAP_MILLISECONDS = 350;

const actionKeys = {
  " ": ["skip"], Backspace: ["undo"], "/": ["mixed"], Delete: ["clear"], "=": ["confirm"],
  "+": ["more"], "#": ["audit"], "!": ["doubts"], "~": ["rename"], "?": ["help"], Escape: ["close"],
  "[": ["view", -1], "]": ["view", 1], "<": ["nextClass", -1], ">": ["nextClass", 1],
  PageUp: ["turn", -1], PageDown: ["turn", 1],
};

// Whatever was being typed is over once something is done.
function act(name, argument) {
  stopTyping();
  perform(name, argument);
}

// These say whether the key was used.
function keyInField(event) {
  const { key, target, repeat } = event, text = target.value.trim();
  if (target === byId("name") && ["Enter", "Escape", "ArrowUp", "ArrowDown"].includes(key)) {
    const name = repeat && key === "Enter" ? undefined : typeKey(event);
    if (name === undefined) update();
    else act("pick", name);
  } else if (target === byId("search") && ["Enter", "Escape"].includes(key)) {
    target.blur();
    if (key === "Enter" && text) act("check", { text });
  } else if (target === byId("new-name") && key === "Enter") act("renamed");
  else return false;
  return true;
}

function shortcut({ key }) {
  if (key === "z") act("undo");
  else if (key === "f" && !byId("search").hidden) byId("search").select();
  else return false;
  return true;
}

// A held key acts only once.
function pressKey(event) {
  const { key, target } = event, label = store.state.keys[key];
  if (event.isComposing) return false;
  if (target.matches("input")) return keyInField(event);
  if (document.querySelector("dialog[open]") || target.matches("select")) return false;
  if (target.closest("button, a") && [" ", "Enter"].includes(key)) return event.repeat;
  if ((event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState("AltGraph"))
    return !event.repeat && shortcut(event);
  if (key.startsWith("Arrow") && hasTiles()) act("arrow", [key, event.shiftKey]);
  else if (event.repeat) return Boolean(actionKeys[key] || label);
  else if (actionKeys[key]) act(...actionKeys[key]);
  else if (label) act("pick", label);
  else if (key === "Enter" || [...key].length === 1) {
    stopTyping();
    byId("name").focus();
    return key === "Enter"; // Any other lands in the field.
  } else return false;
  return true;
}

let lastClick = { timeStamp: -Infinity };

// The second half of a double click would act on a row that nobody has seen yet.
function isRepeated(event) {
  const { timeStamp, x, y } = lastClick;
  lastClick = event;
  return event.detail > 1 || (event.pointerType === "touch" &&
    event.timeStamp - timeStamp < DOUBLE_TAP_MILLISECONDS && Math.hypot(event.x - x, event.y - y) < 24);
}

function click(event) {
  if (event.target === byId("help")) byId("help").close();
  const target = event.target.closest("button, .tile");
  if (!target) return;
  if (event.detail || target.closest("nav")) target.blur(); // Space and Enter are the page's again.
  const { row, do: name, with: argument } = target.dataset;
  if (isRepeated(event) && !["turn", "undo"].includes(name)) return;
  if (name) act(name, argument && JSON.parse(argument));
  else act("tile", [Number(row), event.shiftKey, event.ctrlKey || event.metaKey]);
}

async function start() {
  const pool = (store.pool = await getJson("pool"));
  byId("source").textContent =
    [pool.source.replace(/\/+$/, "").split("/").pop(), pool.annotator].filter(Boolean).join(" · ");
  byId("pool-note").textContent = counted(pool.rows, "row");
  byId("search").hidden = !pool.searchable;
  Object.assign(document.body.dataset, { kind: pool.kind, view: ui.view });
  Object.assign(store, { onChange: update, onNotice: showNotice });
  addEventListener("keydown", (event) => pressKey(event) && event.preventDefault());
  addEventListener("click", click);
  addEventListener("change", ({ target }) => {
    if (target.id !== "scope") return;
    target.blur();
    act("check", JSON.parse(target.value));
  });
  byId("name").addEventListener("input", () => {
    narrow();
    update();
  });
  byId("rename").addEventListener("input", drawRename);
  byId("offline").addEventListener("close", drawOffline);
  for (const id of ["map", "large-map"]) watchMap(byId(id), (dots) => act("check", { dots }));
  addEventListener("resize", update);
  new ResizeObserver(() => requestAnimationFrame(update)).observe(byId("notices"));
  addEventListener("beforeunload", (event) => store.unsaved.length && event.preventDefault());
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", update);
  poll();
}

start().catch((error) => showNotice(error.message));
