// The map of the pool: a dot for each of a sample of its rows. A tap or a drag opens a part of it.
"use strict";

const MAP_MARGIN = 10;
const TAP_RADIUS = 14;

// Values as places from `margin` to `pixels - margin`. They are taken to span `least` at least.
function spanOver(values, pixels, margin = MAP_MARGIN, least = 0) {
  const low = Math.min(...values), span = Math.max(Math.max(...values) - low, least) || 1;
  return values.map((value) => margin + ((value - low) / span) * (pixels - 2 * margin));
}

function dotsOn({ clientWidth: width, clientHeight: height }) {
  const ys = spanOver(store.map.y, height);
  return spanOver(store.map.x, width).map((x, i) => [x, height - ys[i]]);
}

// The dot nearest the median of the others, which lies on an island even if the class has two.
function middleOf(dots) {
  const median = (axis) => dots.map((dot) => dot[axis]).sort((a, b) => a - b)[dots.length >> 1];
  const x = median(0), y = median(1);
  const distance = (dot) => Math.hypot(dot[0] - x, dot[1] - y);
  return dots.reduce((best, dot) => (distance(dot) < distance(best) ? dot : best));
}

// The largest classes first, and none over another.
function nameClasses(pen, groups, width) {
  const taken = [];
  for (const [label, dots] of [...groups].sort((a, b) => b[1].length - a[1].length)) {
    const half = pen.measureText(label).width / 2 + 4, [middle, y] = middleOf(dots);
    const x = Math.min(Math.max(middle, half), width - half);
    if (4 * half > width || taken.some((other) =>
      Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < 17)) continue;
    taken.push({ x, y, half });
    pen.strokeText(label, x, y);
    pen.fillText(label, x, y);
  }
}

// The members of the question about `asked` stand out.
function drawMap(canvas, asked) {
  const { clientWidth: width, clientHeight: height } = canvas, { result } = store;
  if (!store.map || !width) return;
  const style = getComputedStyle(canvas), ink = style.getPropertyValue("--ink");
  const inputs = [width, height, ink, result?.version, picker.looks, store.members.has(asked) && asked].join();
  if (canvas.drawnFrom === inputs) return;
  Object.assign(canvas, { drawnFrom: inputs, width: width * devicePixelRatio, height: height * devicePixelRatio });
  const pen = canvas.getContext("2d"), dots = dotsOn(canvas);
  const side = dots.length < 500 ? 5 : width > 400 ? 3.5 : 2.5;
  pen.scale(devicePixelRatio, devicePixelRatio);
  const scatter = (some, colour) => {
    pen.fillStyle = colour;
    for (const [x, y] of some) pen.fillRect(x - side / 2, y - side / 2, side, side);
  };
  const groups = new Map([[null, []]]);
  dots.forEach((dot, i) => {
    const label = result?.classes[result.mapped[i]]?.name ?? null;
    (groups.get(label) ?? groups.set(label, []).get(label)).push(dot);
  });
  for (const [label, some] of groups)
    scatter(some, label === null ? style.getPropertyValue("--dot") : classColour(label));
  scatter((store.members.get(asked)?.mapped ?? []).map((i) => dots[i]), ink);
  groups.delete(null);
  Object.assign(pen, {
    font: `600 12px ${style.fontFamily}`, textAlign: "center", textBaseline: "middle",
    fillStyle: ink, strokeStyle: style.getPropertyValue("--panel"), lineWidth: 4, lineJoin: "round",
  });
  nameClasses(pen, groups, width);
}

// Calls `open` with the places of the dots that the person has marked.
function watchMap(canvas, open) {
  const frame = canvas.nextElementSibling;
  let start = null;
  const boxTo = ({ offsetX, offsetY }) => [[start[0], offsetX], [start[1], offsetY]].map(([a, b]) =>
    ({ middle: (a + b) / 2, half: Math.max(Math.abs(a - b) / 2, TAP_RADIUS) }));
  canvas.onpointerdown = (event) => {
    start = store.map && [event.offsetX, event.offsetY];
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    if (!start) return;
    const [x, y] = boxTo(event);
    Object.assign(frame.style, { left: `${x.middle - x.half}px`, top: `${y.middle - y.half}px`,
      width: `${2 * x.half}px`, height: `${2 * y.half}px` });
    frame.hidden = false;
  };
  canvas.onpointerup = canvas.onpointercancel = (event) => {
    const box = start && event.type === "pointerup" && boxTo(event);
    start = null;
    frame.hidden = true;
    const inside = (dot) => box.every(({ middle, half }, axis) => Math.abs(dot[axis] - middle) <= half);
    const places = box ? dotsOn(canvas).flatMap((dot, i) => (inside(dot) ? [i] : [])) : [];
    if (places.length) open(places);
  };
}
