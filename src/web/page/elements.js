// The small parts that every view is made of. Users' text only ever becomes text nodes.
"use strict";

const byId = (id) => document.getElementById(id);
const number = new Intl.NumberFormat("en").format;
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const percent = (share, digits = 1) => `${(100 * share).toFixed(digits)}%`;

function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.filter((child) => child !== null));
  return made;
}

function withData(made, data) {
  Object.assign(made.dataset, data);
  return made;
}

// Rebuilds a part only when its inputs have changed, and says whether they had.
function fill(target, inputs, build) {
  const key = JSON.stringify(inputs);
  if (target.builtFrom === key) return false;
  target.replaceChildren(...build().filter((child) => child !== null));
  target.builtFrom = key;
  return true;
}

const classColour = (name) => store.classes.get(name)?.colour ?? "#888";

function coloured(made, name) {
  made.style.setProperty("--class", classColour(name));
  return made;
}

// A long name may wrap after any of its underscores.
const wrappable = (name) => name.split(/(?<=_)/).flatMap((part) => [part, element("wbr")]);
const classTag = (name) =>
  coloured(Object.assign(element("span", "tag", ...wrappable(name)), { title: name }), name);
const hint = (...parts) => element("p", "hint", ...parts);

// A button for `actions[name](argument)`.
function action(name, text, { key, argument, className = "", ...properties } = {}) {
  const button = element("button", className, key ? element("kbd", "", key) : null, text);
  if (argument !== undefined) button.dataset.with = JSON.stringify(argument);
  return Object.assign(withData(button, { do: name }), properties);
}

// Buttons of which one is pressed; `choices` are [argument, text].
const segments = (name, current, choices) => element("div", "segments", ...choices.map(
  ([argument, text]) => action(name, text, { argument, ariaPressed: argument === current })));

const message = (title, text, ...more) =>
  element("div", "message", element("h2", "", title), hint(text), ...more);
const waiting = (title) => element("div", "message", element("div", "spinner"), hint(title));

function showNotice(text, kind = "failure") {
  const notices = byId("notices");
  if (notices.lastChild?.firstChild.textContent === text) return;
  notices.append(element("div", kind, element("span", "", text), action("close", "Close", { key: "Esc" })));
}

// Says what the last key did.
const tell = (...parts) => byId("told").replaceChildren(...parts.filter((part) => part !== null));
