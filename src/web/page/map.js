// The map of the pool: a dot for each of a sample of its rows.
"use strict";

const MAP_MARGIN = 10;
const MOST_NAMES_ON_MAP = 20;

const classColour = (name) => store.state.classes.find((c) => c.name === name)?.colour ?? "#888";

// A dot has no label while its question is open. A new answer shows before the result has it.
function mappedLabel(i) {
  const question = store.questions.get(store.mappedQuestions[i]);
  if (isOpen(question)) return null;
  const { result } = store;
  if (!result || (question?.label && !result.seen.has(question.row))) return question?.label ?? null;
  return result.classes[result.mapped[i]]?.name ?? null;
}

function spanOver(values, pixels) {
  const low = Math.min(...values), span = Math.max(...values) - low || 1;
  return values.map((value) => MAP_MARGIN + ((value - low) / span) * (pixels - 2 * MAP_MARGIN));
}

// The dot nearest the median of the others, which lies on an island even if the class has two.
function middleOf(dots) {
  const median = (axis) => dots.map((dot) => dot[axis]).sort((a, b) => a - b)[dots.length >> 1];
  const x = median(0), y = median(1);
  const distance = (dot) => Math.hypot(dot[0] - x, dot[1] - y);
  return dots.reduce((best, dot) => (distance(dot) < distance(best) ? dot : best));
}

// The members of the question about `asked` stand out.
function drawMap(canvas, asked) {
  const { clientWidth: width, clientHeight: height } = canvas;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  if (!store.map) return;
  const pen = canvas.getContext("2d"), style = getComputedStyle(canvas);
  const ink = style.getPropertyValue("--ink");
  pen.scale(devicePixelRatio, devicePixelRatio);
  const xs = spanOver(store.map.x, width), ys = spanOver(store.map.y, height);
  const groups = new Map([[null, []]]), members = [];
  xs.forEach((x, i) => {
    const label = mappedLabel(i);
    if (!groups.has(label)) groups.set(label, []);
    (store.mappedQuestions[i] === asked ? members : groups.get(label)).push([x, height - ys[i]]);
  });
  const side = xs.length < 500 ? 5 : 2.5;
  const scatter = (dots, colour) => {
    pen.fillStyle = colour;
    for (const [x, y] of dots) pen.fillRect(x - side / 2, y - side / 2, side, side);
  };
  for (const [label, dots] of groups)
    scatter(dots, label === null ? style.getPropertyValue("--dot") : classColour(label));
  scatter(members, ink);
  groups.delete(null);
  if (groups.size > MOST_NAMES_ON_MAP) return;
  Object.assign(pen, {
    font: `600 12px ${style.fontFamily}`, textAlign: "center", textBaseline: "middle",
    fillStyle: ink, strokeStyle: style.getPropertyValue("--panel"), lineWidth: 4, lineJoin: "round",
  });
  for (const [label, dots] of groups) {
    if (!dots.length) continue;
    const text = label.slice(0, 14), half = pen.measureText(text).width / 2 + 2;
    const [x, y] = middleOf(dots), inside = Math.min(Math.max(x, half), width - half);
    pen.strokeText(text, inside, y);
    pen.fillText(text, inside, y);
  }
}
