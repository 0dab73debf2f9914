// Rows as elements: pictures, and a table's fields. Users' text only ever becomes text nodes.
"use strict";

const MOST_ROWS_A_REQUEST = 64;
const PHOTO_SIDE = 800;

function element(tag, className = "", ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children.filter((child) => child !== null));
  return made;
}

// A cache that fetches rows in batches. `load` turns a batch into a value for each of its rows.
function rowCache(load) {
  const entries = new Map();
  function want(rows) {
    const missing = [...new Set(rows)].filter((row) => !entries.has(row));
    while (missing.length) {
      const batch = missing.splice(0, MOST_ROWS_A_REQUEST);
      const loading = load(batch);
      loading.catch(() => batch.forEach((row) => entries.delete(row)));
      batch.forEach((row, i) => {
        const entry = { loaded: loading.then((values) => (entry.value = values[i]), () => {}) };
        entries.set(row, entry);
      });
    }
  }
  // Calls back at once if the row is there, so that nothing flickers.
  function use(row, callback) {
    want([row]);
    const entry = entries.get(row);
    if (entry.value) callback(entry.value);
    else entry.loaded.then(() => entry.value && callback(entry.value));
  }
  return { want, use };
}

const getBitmap = async (...parts) => createImageBitmap(await (await request(...parts)).blob());
const fields = rowCache((rows) => getJson("fields", rows));
const pictures = rowCache(async (rows) => {
  const strip = await getBitmap("pictures", rows);
  return rows.map((_, i) => ({ strip, top: i * store.pool.height }));
});

const isTable = () => store.pool.fields.length > 0;

function preload(rows) {
  if (!isTable()) pictures.want(rows);
  if (isTable() || store.pool.named) fields.want(rows);
}

function picture(row) {
  const { width, height } = store.pool;
  const canvas = Object.assign(element("canvas", "picture"), { width, height });
  canvas.classList.toggle("coarse", Math.max(width, height) <= 16);
  pictures.use(row, ({ strip, top }) => {
    canvas.getContext("2d").drawImage(strip, 0, -top);
    canvas.dataset.drawn = row;
  });
  return canvas;
}

// The same, and then the picture's own file if that has more to show.
function largePicture(row) {
  const canvas = picture(row);
  if (store.pool.photos)
    getBitmap("photo", row).then((photo) => pictures.use(row, () => {
      const longer = Math.max(photo.width, photo.height);
      if (longer <= Math.max(canvas.width, canvas.height)) return;
      const scale = Math.min(1, PHOTO_SIDE / longer);
      Object.assign(canvas, { width: photo.width * scale, height: photo.height * scale });
      canvas.className = "picture photo";
      canvas.getContext("2d").drawImage(photo, 0, 0, canvas.width, canvas.height);
    }), () => {});
  return canvas;
}

function fieldList(row, limit = Infinity) {
  const list = element("dl", "fields");
  fields.use(row, ({ values }) => {
    store.pool.fields.slice(0, limit).forEach((name, j) =>
      list.append(element("div", "", element("dt", "", name), element("dd", "", values[j]))));
    const left = store.pool.columns - list.children.length;
    if (left) list.append(element("div", "", element("dt", "", `and ${left} more`)));
  });
  return list;
}

function fieldTable(rows) {
  const head = element("tr", "", ...["row", ...store.pool.fields].map((n) => element("th", "", n)));
  const lines = rows.map((row) => {
    const line = element("tr", "", element("th", "", row));
    fields.use(row, ({ values }) => line.append(...values.map((v) => element("td", "", v))));
    return line;
  });
  return element("table", "", element("thead", "", head), element("tbody", "", ...lines));
}

function rowTitle(row) {
  const name = element("small");
  if (store.pool.named) fields.use(row, (found) => (name.textContent = found.name));
  return element("h2", "", `Row ${row} `, name);
}

const largeRow = (row) => (isTable() ? fieldList(row) : largePicture(row));
const smallRow = (row) => (isTable() ? fieldList(row, 6) : picture(row));
