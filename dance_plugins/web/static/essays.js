// The essays of the page, and which one is open. The views subscribe with `watch`.
import { keep, kept } from "./common.js";
import { newDraft } from "./draft.js";
import { Essay } from "./history.js";
import { otherTabs, store, storedEssays, storedFile, unstore, unstoreAll } from "./storage.js";

const watchers = [];
const byName = new Intl.Collator(undefined, { numeric: true }).compare;
export let essays = (await storedEssays()).map((record) => new Essay(record));
export let current = essays.find(({ id }) => id === kept("current"));

export const watch = (watcher) => watchers.push(watcher);
const create = (draft) => new Essay({ id: crypto.getRandomValues(new Uint32Array(3)).join("-"), drafts: [draft] });

export function announce() {
  if (!essays.length) essays = [create(newDraft())];
  essays.sort((a, b) => byName(a.draft.name, b.draft.name) || byName(a.id, b.id));
  if (!essays.includes(current)) current = essays[0];
  for (const watcher of watchers) watcher();
}

export function changed(essay) {
  if (!essays.includes(essay)) return;
  store(essay.record());
  announce();
}

export function select(essay) {
  keep("current", (current = essay).id);
  announce();
}

// `name`, or if another essay has that name, `name` with a number.
export function freeName(name, owner) {
  const taken = new Set(essays.filter((essay) => essay !== owner).map((essay) => essay.draft.name));
  let free = name;
  for (let number = 2; taken.has(free); number++) free = name.replace(/(\.[^./]*)?$/, ` (${number})$1`);
  return free;
}

// An essay that has never had any text gives way to the new one.
export function add(draft, file = null) {
  for (const unused of essays.filter(({ drafts }) => drafts.every(({ text }) => !text))) drop(unused);
  const essay = Object.assign(create({ ...draft, name: freeName(draft.name) }), { file });
  essays.push(essay);
  store(essay.record(), file);
  return essay;
}

export const fileOf = async (essay) => (essay.file ??= await storedFile(essay.id));

function drop(essay) {
  essays = essays.filter((other) => other !== essay);
  unstore(essay.id);
}

export function remove(essay) {
  const at = essays.indexOf(essay);
  drop(essay);
  current = essays[Math.min(at, essays.length - 1)];
  announce();
}

export function clear() {
  essays = [];
  unstoreAll();
  announce();
}

otherTabs.onmessage = ({ data: { id, record } }) => {
  const known = essays.find((essay) => essay.id === id);
  if (record && known) Object.assign(known, record);
  else if (record) essays.push(new Essay(record));
  else essays = id ? essays.filter((essay) => essay !== known) : [];
  announce();
};

// An earlier release kept its one essay in the tab's own storage.
const earlier = kept("drafts");
if (earlier) {
  const draft = earlier.drafts[earlier.at];
  const file = new Map(kept("file") ?? []).get(draft.file);
  current = add({ ...newDraft(), ...draft, isWord: Boolean(file) }, file);
  for (const name of ["drafts", "file"]) keep(name, null);
}
announce();
