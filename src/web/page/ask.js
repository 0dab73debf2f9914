// The Ask view: one question at a time.
"use strict";

const PRELOADED = 3;

const ask = {
  row: null, // The one on show. Only this tab's own keys move it.
  urgent: [], // Rows to ask about before the others.
  skipped: new Set(),
  busy: "", // What the person is waiting for.
  followed: "", // How things stood when the server was last asked for more.
};

function waitingRows() {
  const open = store.questions.open().map((question) => question.row);
  ask.urgent = ask.urgent.filter((row) => isOpen(store.questions.get(row)));
  return [...new Set([...ask.urgent, ...open])].filter((row) => !ask.skipped.has(row));
}

// The server adds the next few questions while some are still waiting, so that nobody waits for it.
const follow = coalesced(async () => {
  const skipped = [...ask.skipped].filter((row) => isOpen(store.questions.saved(row))).length;
  const { version, owed, ready } = store.state, now = [version, owed, skipped].join();
  if (!ready || !owed || now === ask.followed) return;
  ask.followed = now;
  const state = await getJson("follow", { skipped }, "POST");
  if (!state) return;
  accept(state);
  store.onChange();
});

function membersShown(question) {
  const sample = question.purpose === "train" ? store.members.get(question.row)?.sample ?? [] : [];
  const count = Math.min(rowKind().beside, sample.length);
  return Array.from({ length: count }, (_, i) => sample[Math.floor((i * sample.length) / count)]);
}

function advanceQuestion() {
  const rows = waitingRows();
  if (!store.questions.has(ask.row)) ask.row = ask.busy ? null : rows[0] ?? null;
  follow();
  afterFrame().then(() => rows.slice(0, PRELOADED).forEach((row) =>
    store.questions.has(row) && preload([row, ...membersShown(store.questions.get(row))])));
}

function membersTitle({ row, purpose }) {
  const members = store.members.get(row);
  if (purpose === "audit")
    return element("h2", "", "Audit ", element("small", "",
      "drawn at random; your answer checks the result, and never trains it"));
  if (!members) return element("h2", "", element("small", "", "Finding the rows that it stands for"));
  if (members.nearest)
    return element("h2", "", "The rows most like it ",
      element("small", "", `it stands for ${members.size > 1 ? members.size - 1 : "no others"}`));
  return element("h2", "", `It stands for ${counted(members.size - 1, "more row")} `,
    element("small", "", "a sample, from typical to unusual"));
}

function questionCard(question) {
  const { row, label, purpose } = question, sample = membersShown(question), kind = rowKind();
  const elsewhere = label !== null ? hint("Answered elsewhere meanwhile: ", classTag(label))
    : purpose === "mixed" ? hint("Split elsewhere meanwhile; Space goes on.") : null;
  preload([row, ...sample]);
  const parts = store.pool.kind === "table"
    ? [element("div", "titles", rowTitle(row), membersTitle(question)), elsewhere,
      element("div", "scroll", comparison(row, sample))]
    : [element("section", "subject", rowTitle(row), elsewhere, kind.large(row)),
      element("section", "members", membersTitle(question),
        element("div", "sample", ...sample.map((member) => kind.small(member))))];
  return withData(element("div", "question", ...parts), { row });
}

function finished() {
  const open = store.questions.open().length;
  return message(open ? `${counted(open, "question")} skipped` : "Every question has its answer",
    "More questions go where the result is least sure. An audit tells you how good it is.",
    element("div", "actions", open ? action("unskip", "Ask those again", { key: "Space" }) : null,
      action("more", "Ask me 25 more", { key: "+", className: "primary" }),
      action("doubts", "Check doubtful answers", { key: "!" }), action("audit", "Audit", { key: "#" })));
}

function drawAsk() {
  const question = store.questions.get(ask.row), { ready, owed, version, stage } = store.state;
  const busy = !ready ? `Studying ${counted(store.pool.rows, "row")}${stage ? ` (${stage})` : ""}`
    : ask.busy || (owed ? "Choosing the questions that are worth most" : "");
  const scroller = () => byId("view").querySelector(".scroll") ?? {}, { scrollTop } = scroller();
  byId("toolbar").hidden = true;
  fill(byId("view"), ["ask", question ?? [busy, version, ask.skipped.size], store.members.has(ask.row),
    Boolean(store.result?.telling)],
    () => [question ? questionCard(question) : busy ? waiting(busy) : finished()]);
  scroller().scrollTop = scrollTop;
}
