// What the server knows, and the changes on their way to it. A change shows at once, and counts as
// saved only when the server has said so.
"use strict";

const POLL_MILLISECONDS = 1000;
const STOPPED = "labelprop does not answer. If you have stopped it, run the same command again " +
  "and open the new address that it prints.";
const token = new URLSearchParams(location.search).get("token");

const address = (path, argument) => `${path}?${new URLSearchParams(
  argument === undefined ? { token } : { token, with: JSON.stringify(argument) })}`;

async function request(path, argument, method = "GET") {
  const response = await (method === "GET" ? fetch(address(path, argument))
    : fetch(address(path), { method, body: JSON.stringify(argument) }))
    .catch(() => Promise.reject(new Error(STOPPED)));
  if (!response.ok) throw new Error(await response.text());
  return response;
}

const getJson = async (...parts) => (await request(...parts)).json();

const afterFrame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));

// Runs `job` for every call, but never twice at once: calls that come meanwhile make one more run.
function coalesced(job) {
  let wanted = false;
  async function run() {
    wanted = true;
    if (run.running) return;
    run.running = true;
    while (wanted) {
      wanted = false;
      await job().catch((error) => error.message !== STOPPED && store.onNotice(error.message));
    }
    run.running = false;
  }
  return run;
}

const store = {
  pool: null,
  state: { version: 0, ready: false, owed: 0, classes: [], keys: {}, notes: [], checked: 0 },
  disputes: [], // [{row, votes}]
  classes: new Map(), // By name.
  saved: new Map(), // This person's questions by row: {row, label, purpose, confirmed}.
  questions: new Map(), // The same, with the unsaved changes laid over them.
  settled: new Map(), // The label of each row on which others have a say; null if it is disputed.
  unsaved: [], // For each request under way, what it changes in the questions.
  failure: "", // Why the last change was not saved.
  offline: "", // Why the last look at the server failed.
  members: new Map(), // By the row of their question: {size, sample, mapped}.
  map: null,
  result: null,
  onChange() {},
  onNotice() {},
};

const isOpen = (question) => question?.label === null && question.purpose !== "mixed";
const ownLabel = (row) => store.questions.get(row)?.label ?? null;
const settledLabel = (row) => (store.settled.has(row) ? store.settled.get(row) : ownLabel(row));

function overlay() {
  store.questions = store.unsaved.length ? new Map(store.saved) : store.saved;
  for (const change of store.unsaved.flat())
    store.questions.set(change.row, { purpose: "train", ...store.questions.get(change.row), ...change });
}

const loadMembers = coalesced(async () => {
  const rows = [...store.saved.values()].filter((q) => isOpen(q) && q.purpose === "train")
    .map((question) => question.row).filter((row) => !store.members.has(row));
  if (!rows.length) return;
  for (const members of await getJson("members", rows.slice(0, store.pool.most_rows)))
    store.members.set(members.row, members);
  store.onChange();
  loadMembers();
});

const loadResult = coalesced(async () => {
  await afterFrame(); // The fit takes every core, so the next question is painted first.
  store.result = await getJson("result");
  store.onChange();
  store.map ??= await getJson("map");
  store.onChange();
});

// Long lists come flat, as so many numbers for each row.
function unpack(numbers, width, take) {
  for (let at = 0; at < numbers.length; at += width) take(...numbers.slice(at, at + width));
}

function accept(state) {
  const before = store.state, name = (index) => state.classes[index]?.name ?? null;
  if (state.version < before.version) return;
  state.notes.slice(before.notes.length).forEach((note) => store.onNotice(note));
  Object.assign(store, { state, saved: new Map(), settled: new Map() });
  store.classes = new Map(state.classes.map((found) => [found.name, found]));
  unpack(state.own, 4, (row, label, purpose, confirmed) => store.saved.set(row,
    { row, label: name(label), purpose: state.purposes[purpose], confirmed: confirmed > 0 }));
  unpack(state.settled, 2, (row, label) => store.settled.set(row, name(label)));
  store.disputes = state.agreement.disputed.map((row, i) => ({ row, votes: state.agreement.votes[i] }));
  for (const { row } of store.disputes) store.settled.set(row, null);
  if (!state.ready) return;
  loadMembers();
  if (!before.ready || state.version !== before.version) loadResult();
}

async function look() {
  const { version, ready } = store.state, wasOffline = store.offline;
  let state = null;
  try {
    state = await getJson("state", ready && !wasOffline ? version : 0);
    store.offline = "";
  } catch (error) {
    store.offline = error.message;
  }
  if (state) accept(state);
  overlay();
  if (state || store.offline !== wasOffline) store.onChange();
}

async function poll() {
  await look();
  setTimeout(poll, store.state.ready ? POLL_MILLISECONDS : POLL_MILLISECONDS / 10);
}

let lastInOrder = Promise.resolve();

// Is sent after the answers before it. Resolves to the rows that it changed, or to null if it failed.
async function post(path, argument, shown = []) {
  const earlier = lastInOrder;
  store.unsaved.push(shown);
  overlay();
  try {
    await earlier;
    const state = await getJson(path, argument, "POST");
    accept(state);
    store.failure = "";
    return state.changed;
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

// Answers and undos reach the server in the order of the keys, and never wait for slower work.
const postInOrder = (...parts) => (lastInOrder = post(...parts));
