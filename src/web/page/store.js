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

// A tab that is out of sight has no frames, so that is not waited for long.
const afterFrame = () => new Promise((done) => {
  requestAnimationFrame(() => setTimeout(done));
  setTimeout(done, 100);
});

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
  questions: new Questions({ own: [] }),
  settled: new Map(), // The label of each row on which others have a say; null if it is disputed.
  unsaved: [], // For each request under way, what it changes in the questions.
  failure: "", // Why the last change was not saved.
  offline: "", // Why the last look at the server failed.
  members: new Map(), // By the row of their question: {size, sample, nearest, mapped}.
  map: null,
  result: null,
  onChange() {},
  onNotice() {},
};

const ownLabel = (row) => store.questions.get(row)?.label ?? null;
const settledLabel = (row) => (store.settled.has(row) ? store.settled.get(row) : ownLabel(row));

const overlay = () => store.questions.layOver(store.unsaved.flat());

const loadMembers = coalesced(async () => {
  const rows = store.questions.open().filter((question) => question.purpose === "train")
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

function accept(state) {
  const before = store.state;
  if (state.version < before.version) return;
  state.notes.slice(before.notes.length).forEach((note) => store.onNotice(note, "note"));
  Object.assign(store, { state, questions: new Questions(state), settled: new Map() });
  store.classes = new Map(state.classes.map((found) => [found.name, found]));
  for (let at = 0; at < state.settled.length; at += 2)
    store.settled.set(state.settled[at], state.classes[state.settled[at + 1]]?.name ?? null);
  store.disputes = state.agreement.disputed.map((row, i) => ({ row, votes: state.agreement.votes[i] }));
  for (const { row } of store.disputes) store.settled.set(row, null);
  overlay();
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
    await Promise.all([earlier, afterFrame()]); // What comes next is painted first.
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
