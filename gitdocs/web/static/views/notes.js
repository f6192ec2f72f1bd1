// Every note, with search and filters.

import { ask } from "../api.js";
import { counted, empty, fill, focusNext, h } from "../dom.js";
import { Cards } from "../notes/cards.js";
import { address, amend } from "../places.js";
import { changed, needsReview, store } from "../store.js";

const PAGE = 50;
const MOST_VALUES = 30;
const STATES = ["fresh", "stale", "ambiguous", "orphaned", "elsewhere", "ahead"];
const FACETS = {
  state: { title: "State", of: (note) => [note.state] },
  type: { title: "Type", of: (note) => [note.type] },
  lifecycle: {
    title: "Lifecycle",
    of: (note) => [note.lifecycle],
    label: (letter) => store.overview.lifecycles[letter],
  },
  tag: { title: "Tag", of: (note) => note.tags, needsAll: true },
};

export function notesView() {
  const cards = new Cards({ withPath: true });
  const oninput = () => amend({ words: input.value }, true);
  const input = h("input.search", {
    type: "search",
    placeholder: "Search notes",
    "aria-label": "Search notes",
    oninput,
  });
  const [side, total, list] = [h("aside.side.facet-list"), h("p.total", { role: "status" }), h(".list")];
  let [pages, shown] = [1, ""];

  async function update({ query }) {
    if (String(query) !== shown) [pages, shown] = [1, String(query)];
    const words = query.get("words") ?? "";
    if (document.activeElement !== input) input.value = words;
    const found = await search(words);
    const notes = found.filter((note) => passes(note, query));
    const elements = await cards.of(notes.slice(0, pages * PAGE));
    const review = notes.filter(needsReview).length;
    fill(
      side,
      Object.keys(FACETS).map((name) => facet(name, found, query)),
    );
    fill(
      total,
      h("span", {}, counted(notes.length, "note")),
      review > 0 && h("span.stale", {}, `${review.toLocaleString("en")} to review`),
      query.size > 0 && h("a", { href: address("notes") }, "Clear"),
    );
    fill(
      list,
      cards.strays(elements),
      [...elements.values()],
      notes.length > elements.size && h("button.more", { onclick: showMore }, "Show more"),
      !notes.length && (store.notes.size ? empty("No note matches", "Try fewer words or filters.") : noneYet()),
    );
  }

  function showMore() {
    pages++;
    changed();
  }

  const keys = {
    j: () => focusNext(list.querySelectorAll(".note"), 1),
    k: () => focusNext(list.querySelectorAll(".note"), -1),
  };
  return { element: h(".view.notes", {}, side, h("main.page", {}, input, total, list)), update, keys };
}

/** Without words: those to review first, then the newest. */
async function search(words) {
  if (/[^\s"]/.test(words)) return (await ask("search", { words })).notes;
  return [...store.notes.values()].sort(
    (a, b) => needsReview(b) - needsReview(a) || b.updated.localeCompare(a.updated) || a.id.localeCompare(b.id),
  );
}

const passes = (note, query, except) =>
  Object.entries(FACETS).every(([name, { of, needsAll }]) => {
    const wanted = query.getAll(name);
    return (
      name === except || !wanted.length || wanted[needsAll ? "every" : "some"]((value) => of(note).includes(value))
    );
  });

function facet(name, notes, query) {
  const { title, of, label, needsAll } = FACETS[name];
  const chosen = query.getAll(name);
  const counts = new Map([...(name === "state" ? STATES : []), ...chosen].map((value) => [value, 0]));
  for (const note of notes.filter((each) => passes(each, query, needsAll ? null : name))) {
    for (const value of of(note).filter(Boolean)) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  const values = name === "state" ? [...counts] : [...counts].sort((a, b) => b[1] - a[1] || a[0].localeCompare(b[0]));
  const toggle = (value) =>
    amend({ [name]: chosen.includes(value) ? chosen.filter((each) => each !== value) : [...chosen, value] });
  const entry = ([value, number]) =>
    h(
      "button.entry",
      { "aria-pressed": String(chosen.includes(value)), "data-key": `${name} ${value}`, onclick: () => toggle(value) },
      name === "state" && h("span.dot", { class: STATES.includes(value) && value }),
      h("span.label", {}, label?.(value) ?? value),
      h("span.dim", {}, number.toLocaleString("en")),
    );
  const listed = values.filter(([value], at) => at < MOST_VALUES || chosen.includes(value));
  return (
    listed.length > 0 && h(".group", { role: "group", "aria-label": title }, h("h3", {}, title), listed.map(entry))
  );
}

const noneYet = () =>
  empty(
    "No notes yet",
    "Open a ",
    h("a", { href: address("files") }, "file"),
    ", click a line and press ",
    h("kbd", {}, "n"),
    ". Your team's notes come with ",
    h("code", {}, "git tdocs pull"),
    ".",
  );
