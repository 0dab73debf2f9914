// The list of classes, and the field that narrows it. A letter never answers by itself, and a name
// that is no class yet has to be chosen from the list as new.
"use strict";

const FEW_CLASSES = 12, MANY_CLASSES = 24;

const picker = {
  options: [], // [{name, fresh}], as they are listed.
  lit: -1, // The option that Enter takes.
};

const typedName = () => byId("name").value.trim();
const folded = (name) => ([...name].length > 1 ? name.toLowerCase() : name).normalize();
const wordsOf = (name) => name.toLowerCase().normalize().match(/\d+|[\p{L}\p{M}]+/gu) ?? [];

// Each typed word begins one of the name's words. A number must be whole: 1 is no start of 12.
function completes(typed, name) {
  const words = wordsOf(name), starts = wordsOf(typed);
  return starts.length > 0 && starts.every((start) =>
    words.some((word) => (/\d/.test(start) ? word === start : word.startsWith(start))));
}

// Classes that have keys come first, unless the keys are their names.
function listedNames() {
  const { classes } = store.state;
  const place = ({ key, name, slot }) => (key && key !== name ? slot : Number.MAX_SAFE_INTEGER);
  return classes.toSorted((a, b) => place(a) - place(b)).map(({ name }) => name);
}

// What the typed text completes to, then itself as a new class, then names that merely hold it.
function narrow() {
  const typed = typedName(), names = listedNames();
  const exact = store.classes.has(typed) ? typed : names.find((name) => folded(name) === folded(typed));
  const rest = names.filter((name) => name !== exact), fits = rest.filter((n) => completes(typed, n));
  const holds = (name) => name.toLowerCase().indexOf(typed.toLowerCase());
  const best = [exact ?? [], fits.filter((n) => holds(n) === 0), fits.filter((n) => holds(n))].flat();
  picker.options = [
    ...best.map((name) => ({ name })),
    ...(typed && !exact ? [{ name: typed, fresh: true }] : []),
    ...rest.filter((name) => holds(name) >= 0 && !fits.includes(name)).map((name) => ({ name })),
  ];
  picker.lit = best.length ? 0 : -1;
}

function stopTyping() {
  byId("name").value = "";
  byId("name").blur();
  narrow();
}

// Returns the name that a key in the field has chosen, if any.
function typeKey({ key, shiftKey }) {
  const { options, lit } = picker, typed = typedName();
  if (key === "Escape" || (key === "Enter" && !typed && lit < 0)) stopTyping();
  else if (key === "Enter" && shiftKey && typed) return typed;
  else if (key === "Enter" && lit >= 0) return options[lit].name;
  else picker.lit = Math.min(Math.max(lit + (key === "ArrowUp" ? -1 : 1), 0), options.length - 1);
}

function optionButton({ name, fresh }) {
  const { key } = store.classes.get(name) ?? {};
  const parts = fresh ? ["New class ", element("b", "", name)] : wrappable(name);
  const button = action("pick", element("span", "", ...parts),
    { argument: name, className: fresh ? "fresh" : "", role: "option" });
  button.prepend(element("kbd", key ? "" : "none", fresh ? "+" : key ?? ""));
  button.append(element("small"));
  return coloured(button, name);
}

function drawPicker() {
  const list = byId("classes"), count = store.classes.size;
  document.body.dataset.classes = count > MANY_CLASSES ? "many" : count > FEW_CLASSES ? "some" : "few";
  const looks = store.state.classes.map(({ name, key, colour }) => [name, key, colour]);
  if (JSON.stringify(looks) !== picker.looks) narrow();
  picker.looks = JSON.stringify(looks);
  fill(list, [picker.options, looks], () => (picker.options.length ? picker.options.map(optionButton)
    : [hint("Type the name of a class, or press a digit. The first ten classes get a key each.")]));
  picker.options.forEach((_, i) => (list.children[i].ariaSelected = i === picker.lit));
  list.children[picker.lit]?.scrollIntoView({ block: "nearest" });
  const fresh = picker.options.findIndex((option) => option.fresh);
  if (fresh >= 0)
    list.children[fresh].lastChild.textContent =
      fresh === picker.lit ? "Enter makes it" : picker.lit < 0 ? "Enter, twice" : "Shift+Enter";
}

// Each class's rows, as a number and as a bar behind its name.
function drawClassSizes() {
  const sizes = new Map(store.result?.classes.map(({ name, rows }) => [name, rows]));
  const most = Math.max(1, ...sizes.values());
  picker.options.forEach(({ name, fresh }, i) => {
    const button = byId("classes").children[i];
    if (fresh || !button) return;
    fill(button.lastChild, [sizes.get(name)], () => (sizes.has(name) ? [number(sizes.get(name))] : []));
    button.style.setProperty("--share", percent((sizes.get(name) ?? 0) / most));
  });
}

// ---- Renaming ----

const mergedName = () => listedNames().find((name) =>
  name !== byId("old-name").value && folded(name) === folded(byId("new-name").value.trim()));

function drawRename() {
  byId("renaming").textContent = mergedName() ? `Merge into ${mergedName()}` : "Rename";
  byId("renaming").disabled = !byId("new-name").value.trim();
}

function openRename(name) {
  const options = () => store.state.classes.map((found) => new Option(found.name, found.name));
  byId("old-name").replaceChildren(...options());
  byId("names").replaceChildren(...options());
  if (name) byId("old-name").value = name;
  byId("new-name").value = "";
  drawRename();
  byId("rename").showModal();
  byId(name ? "new-name" : "old-name").focus();
}
