// The essays and their Word files in the browser's IndexedDB. Other tabs hear of every change.
import { report } from "./common.js";

const VERSION = 1;
const STORES = ["essays", "files"];
export const otherTabs = new BroadcastChannel("dance");

const finished = (request) => new Promise((resolve, reject) => {
  request.onsuccess = request.oncomplete = () => resolve(request.result);
  request.onerror = request.onabort = () => reject(request.error);
});

async function connect() {
  const request = indexedDB.open("dance", VERSION);
  request.onupgradeneeded = () => STORES.forEach((name) => request.result.createObjectStore(name));
  return finished(request);
}

const database = await connect().catch(() => null);

async function change(work, news) {
  try {
    const transaction = database.transaction(STORES, "readwrite");
    work(...STORES.map((name) => transaction.objectStore(name)));
    transaction.commit(); // So that it is written even if the page is reloaded at once.
    await finished(transaction);
    otherTabs.postMessage(news);
  } catch {
    report("This browser cannot store the essays, so a reload would lose them. Save your work.");
  }
}

const read = (name, query) => database && finished(query(database.transaction(name).objectStore(name)));

export const storedEssays = async () => (await read("essays", (store) => store.getAll())) ?? [];
export const storedFile = (id) => read("files", (store) => store.get(id));

export const store = (record, file) => change((essays, files) => {
  essays.put(record, record.id);
  if (file) files.put(file, record.id);
}, { id: record.id, record });

export const unstore = (id) => change((...stores) => stores.forEach((each) => each.delete(id)), { id });
export const unstoreAll = () => change((...stores) => stores.forEach((each) => each.clear()), {});
