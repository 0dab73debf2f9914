// Rows as elements: pictures, texts, and a table's fields.
"use strict";

const FIELDS_ON_A_TILE = 6;
const SMALL_SIDE = 160, LARGE_SIDE = 640;

// A cache that fetches rows in batches. `load` turns a batch into a value for each of its rows.
function rowCache(load) {
  const entries = new Map();
  function want(rows) {
    const missing = [...new Set(rows)].filter((row) => !entries.has(row));
    while (missing.length) {
      const batch = missing.splice(0, store.pool.most_rows);
      const loading = load(batch);
      loading.catch(() => batch.forEach((row) => entries.delete(row)));
      batch.forEach((row, i) => {
        const entry = { loaded: loading.then((values) => (entry.value = values[i]), () => {}) };
        entries.set(row, entry);
      });
    }
  }
  // Calls back at once if the rows are there, so that nothing flickers.
  function use(rows, callback) {
    want(rows);
    const wanted = rows.map((row) => entries.get(row));
    const give = () => wanted.every((entry) => entry.value) &&
      (callback(...wanted.map((entry) => entry.value)), true);
    if (!give()) Promise.all(wanted.map((entry) => entry.loaded)).then(give);
  }
  return { want, use };
}

const fields = rowCache((rows) => getJson("fields", rows));
const strips = rowCache(async (rows) => {
  const strip = await createImageBitmap(await (await request("pictures", rows)).blob());
  return rows.map((_, i) => ({ strip, top: i * store.pool.height }));
});

// An element is `.loading` until it shows its rows.
function filledLater(made, cache, rows, build) {
  made.classList.add("loading");
  cache.use(rows, (...values) => {
    build(...values);
    made.classList.remove("loading");
  });
  return made;
}

// ---- Pictures ----

// A row's values, for images that have no more to show.
function bitmap(row) {
  const { width, height } = store.pool;
  const canvas = Object.assign(element("canvas", "picture"), { width, height });
  canvas.classList.toggle("coarse", Math.max(width, height) <= 16);
  return filledLater(canvas, strips, [row],
    ({ strip, top }) => canvas.getContext("2d").drawImage(strip, 0, -top));
}

function photo(row, side) {
  const image = element("img", "picture");
  image.src = address("photo", [row, Math.round(side * Math.min(devicePixelRatio, 2))]);
  image.classList.toggle("loading", !image.complete);
  image.onload = image.onerror = () => image.classList.remove("loading");
  return Object.assign(image, { alt: `Row ${row}`, draggable: false });
}

// ---- Tables and texts ----

const isBlank = (cell) => Number(cell) === 0;

// The places of the fields: those that tell the classes apart first, and those that are empty or
// zero in all of these rows last.
function tellingFirst(rows) {
  const order = store.result?.telling ?? store.pool.fields.map((_, place) => place);
  const blank = (place) => rows.every(({ values }) => isBlank(values[place]));
  return [...order.filter((place) => !blank(place)), ...order.filter(blank)];
}

function record(row, limit = Infinity) {
  const made = element("div", "record"), { fields: all, columns } = store.pool;
  return filledLater(made, fields, [row], (found) => {
    const places = tellingFirst([found]), others = places.filter((place) => !all[place].text);
    for (const place of places.filter((place) => all[place].text))
      made.append(Object.assign(element("p", "prose", found.values[place]), { dir: "auto" }));
    made.append(element("dl", "fields", ...others.slice(0, limit).map((place) =>
      element("div", "", element("dt", "", all[place].name), element("dd", "", found.values[place])))));
    if (limit === Infinity && columns > all.length)
      made.append(hint(`and ${counted(columns - all.length, "more column")}`));
  });
}

// A line for each field, and a column for the row and for each of some others.
function comparison(row, others) {
  const table = element("table", "comparison");
  return filledLater(table, fields, [row, ...others], (...found) => {
    const cell = (place) => ({ values }, i) => Object.assign(
      element("td", i && values[place] === found[0].values[place] ? "same" : "", values[place]),
      { title: values[place] });
    const line = (place) => element("tr", "",
      element("th", "", ...wrappable(store.pool.fields[place].name)), ...found.map(cell(place)));
    const heads = ["", "This row", ...others.map((other) => `row ${other}`)];
    table.append(element("thead", "", element("tr", "", ...heads.map((t) => element("th", "", t)))),
      element("tbody", "", ...tellingFirst(found).map(line)));
  });
}

// ---- Any row ----

// `tile` is the least width and the height of a tile's row, in pixels. So many similar rows stand
// `beside` a question.
const rowKinds = {
  bitmaps: { small: bitmap, large: bitmap, preload: strips.want, tile: [96, 84], beside: 24 },
  photos: {
    small: (row) => photo(row, SMALL_SIDE),
    large: (row) => photo(row, LARGE_SIDE),
    preload: (rows) => rows.forEach((row, i) => photo(row, i ? SMALL_SIDE : LARGE_SIDE)),
    tile: [128, 96],
    beside: 20,
  },
  table: { small: (row) => record(row, FIELDS_ON_A_TILE), large: record, tile: [210, 108], beside: 6 },
  text: { small: (row) => record(row, 0), large: record, tile: [230, 80], beside: 8 },
};

const rowKind = () => rowKinds[store.pool.kind];

// Fetches what a question about the first row will show.
function preload(rows) {
  rowKind().preload?.(rows);
  if (store.pool.fields.length || store.pool.named) fields.want(rows);
}

function rowTitle(row) {
  const name = element("small");
  if (store.pool.named) fields.use([row], (found) => (name.textContent = found.name));
  return element("h2", "", `Row ${row} `, name);
}
