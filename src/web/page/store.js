// What the server knows, and the changes on their way to it. A change shows at once, and counts as
// saved only when the server has said so.
"use strict";

const POLL_MILLISECONDS = 1000;
const token = new URLSearchParams(location.search).get("token");

async function request(path, argument, method = "GET") {
  const text = JSON.stringify(argument);
  const query = new URLSearchParams(method === "GET" && text ? { token, with: text } : { token });
  const response = await fetch(`${path}?${query}`, method === "GET" ? {} : { method, body: text })
    .catch(() => Promise.reject(new Error("labelprop does not answer; start it again")));
  if (!response.ok) throw new Error(await response.text());
  return response;
}

const getJson = async (...parts) => (await request(...parts)).json();

const afterFrame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

// Runs `job` for every call, but never twice at once: calls that come meanwhile make one more run.
function coalesced(job) {
  let running = false, wanted = false;
  return async () => {
    wanted = true;
    if (running) return;
    running = true;
    while (wanted) {
      wanted = false;
      await job().catch((error) => store.onNotice(error.message));
    }
    running = false;
  };
}

const store = {
  pool: null,
  state: { version: 0, ready: false, questions: [], classes: [], keys: {}, notes: [] },
  questions: new Map(), // By row, with the unsaved changes laid over the saved ones.
  unsaved: [], // For each request under way, its [{row, label}].
  failure: "", // Why the last change was not saved.
  offline: "", // Why the last look at the server failed.
  members: new Map(), // By the row of their question.
  mappedQuestions: [], // For each row of the map, the row of its question.
  map: null,
  result: null,
  onChange() {},
  onNotice() {},
};

function overlay() {
  store.questions = new Map(store.state.questions.map((question) => [question.row, question]));
  for (const { row, label } of store.unsaved.flat())
    store.questions.set(row, { purpose: "train", ...store.questions.get(row), row, label });
}

const isOpen = (question) => question?.label === null && question.purpose !== "mixed";
const training = (state) => state.questions.filter((question) => question.purpose === "train");
const trainingRows = (state) => training(state).map((question) => question.row).join();

const loadHeirs = coalesced(async () => {
  const { clusters, mapped } = await getJson("members");
  store.members = new Map(clusters.map((cluster) => [cluster.row, cluster]));
  store.mappedQuestions = mapped.map((cluster) => clusters[cluster].row);
  store.onChange();
  store.map ??= await getJson("map");
  store.onChange();
});

const loadResult = coalesced(async () => {
  await afterFrame(); // The fit takes every core, so the next question is painted first.
  const answered = training(store.state).filter((question) => question.label !== null);
  const enough = new Set(answered.map((question) => question.label)).size > 1;
  const seen = new Set(answered.map((question) => question.row));
  store.result = enough ? { ...(await getJson("result")), seen } : null;
  store.onChange();
});

function accept(state) {
  const before = store.state;
  if (state.version < before.version) return;
  state.notes.slice(before.notes.length).forEach((note) => store.onNotice(note));
  store.state = state;
  if (!state.ready) return;
  if (!before.ready || trainingRows(state) !== trainingRows(before)) loadHeirs();
  if (!before.ready || state.version !== before.version) loadResult();
}

async function look() {
  const { version, ready } = store.state;
  const wasOffline = store.offline;
  let state = null;
  try {
    state = await getJson("state", ready ? version : 0);
    store.offline = "";
  } catch (error) {
    store.offline = error.message;
    if (store.offline !== wasOffline) store.onNotice(store.offline);
  }
  if (state) accept(state);
  overlay();
  if (state || store.offline !== wasOffline) store.onChange();
}

async function poll() {
  await look();
  setTimeout(poll, store.state.ready ? POLL_MILLISECONDS : POLL_MILLISECONDS / 10);
}

// Resolves to the step that would undo the change, or to null if it was not made.
async function post(path, argument, shown = []) {
  store.unsaved.push(shown);
  overlay();
  try {
    const ready = await argument;
    if (!ready) return null;
    const state = await getJson(path, ready, "POST");
    accept(state);
    store.failure = "";
    return state.step;
  } catch (error) {
    store.failure = error.message;
    store.onNotice(`Not saved: ${error.message}`);
    await look();
    return null;
  } finally {
    store.unsaved.splice(store.unsaved.indexOf(shown), 1);
    overlay();
    store.onChange();
  }
}

let lastInOrder = Promise.resolve();

// Answers and undos reach the server in the order of the keys, and never wait for slower work.
function postInOrder(path, argument, shown) {
  return (lastInOrder = post(path, lastInOrder.then(() => argument), shown));
}
