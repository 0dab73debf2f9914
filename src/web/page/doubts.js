// The Doubts view: answers that are likely slips, rows on which people disagree, and audited rows
// whose label was wrong.
"use strict";

const doubts = {
  topic: "slips",
  items: [], // They keep their places once the person is at work on them.
  held: false,
};

// A doubt is over once its answer has been changed or confirmed.
const stands = ({ row, label }) => settledLabel(row) === label && !store.questions.get(row)?.confirmed;
const strongDoubts = () => (store.result?.doubtful ?? []).filter((d) => d.strong && stands(d)).length;
const isDisputed = (row) => store.settled.get(row) === null;

const suggestionFor = (row) =>
  doubts.items.find((doubt) => doubt.row === row && doubt.suggested !== settledLabel(row))?.suggested;

const topics = {
  slips: {
    title: "Doubtful answers",
    intro: "The answers around them agree with these least. Change one, or keep it.",
    items: () => store.result?.doubtful ?? [],
    count: strongDoubts,
    tile: (doubt) => stands(doubt)
      ? { strong: doubt.strong, note: doubt.suggested === doubt.label ? "" : `or ${doubt.suggested}?` }
      : { note: "✓" },
  },
  disputes: {
    title: "Disputes",
    intro: "People differ on these, so they do not train. The class that you give one decides it.",
    items: () => store.disputes,
    count: () => store.disputes.length,
    tile: ({ row, votes }) => (isDisputed(row)
      ? { strong: true, note: votes.map((v) => `${v.annotator ?? "unsigned"}: ${v.label}`).join("\n") }
      : { note: "✓" }),
  },
  audit: {
    title: "Audit",
    intro: "Audited rows whose answer is not the label that they had been given.",
    items: () => store.result?.disagreed ?? [],
    count: () => store.result?.disagreed.length ?? 0,
    tile: ({ row, predicted }) => ({ note: settledLabel(row) === predicted ? "" : `was ${predicted}` }),
  },
};

function openDoubts(topic = "slips") {
  Object.assign(doubts, { topic, held: false });
  tiles.first = 0;
  drawDoubts();
  chooseTile(0);
}

function drawDoubts() {
  const topic = topics[doubts.topic], disputes = doubts.topic === "disputes";
  doubts.held ||= tiles.chosen.size > 0;
  if (!doubts.held) doubts.items = topic.items();
  const all = doubts.items.filter(({ row }) => disputes || settledLabel(row) !== null);
  tiles.shown = all.slice(tiles.first, tiles.first + GRID_PAGE)
    .map((item) => ({ row: item.row, label: settledLabel(item.row), ...topic.tile(item) }));
  const choices = Object.entries(topics).filter(([name, { count }]) =>
    name === "slips" || name === doubts.topic || count())
    .map(([name, { title, count }]) => [name, count() ? `${title} (${count()})` : title]);
  drawToolbar([doubts.topic, choices, all.length], () => [
    choices.length > 1 ? segments("doubts", doubts.topic, choices) : null,
    hint(topic.intro), pager(all.length, GRID_PAGE)]);
  drawTiles(message("Nothing to doubt", store.result ? "There is no such row."
    : "Answer questions of two classes or more first."));
}
