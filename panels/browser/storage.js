// Copies one origin's localStorage and IndexedDB between browser contexts, as JSON.
// A database that JSON cannot hold, or a large one, is left out whole: an app
// rebuilds a missing database, but may not survive half of one.
const maxDatabase = 4 << 20;
const maxRecords = 10000;

const result = request => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = request.onblocked = () => reject(request.error);
});

function onlyJSON(key, value) {
  const original = this[key];
  if (original && typeof original === "object" && !Array.isArray(original) && Object.getPrototypeOf(original) !== Object.prototype) {
    throw new TypeError("not JSON");
  }
  return value;
}

async function readDatabase({name, version}) {
  const db = await result(indexedDB.open(name));
  try {
    const stores = [];
    for (const storeName of db.objectStoreNames) {
      const store = db.transaction(storeName).objectStore(storeName);
      if (await result(store.count()) > maxRecords) return [];
      const indexes = [...store.indexNames].map(n => store.index(n))
        .map(({name, keyPath, unique, multiEntry}) => ({name, keyPath, unique, multiEntry}));
      const [keys, values] = await Promise.all([result(store.getAllKeys()), result(store.getAll())]);
      stores.push({name: storeName, keyPath: store.keyPath, autoIncrement: store.autoIncrement, indexes, keys, values});
    }
    return JSON.stringify(stores, onlyJSON).length > maxDatabase ? [] : [{name, version, stores}];
  } catch {
    return [];
  } finally {
    db.close();
  }
}

// read returns "" for an origin that has stored nothing.
async function read() {
  const local = Object.entries(localStorage).sort();
  const databases = (await Promise.all((await indexedDB.databases()).map(readDatabase))).flat();
  return local.length || databases.length ? JSON.stringify({local, databases}) : "";
}

async function writeDatabase({name, version, stores}) {
  await result(indexedDB.deleteDatabase(name));
  const opening = indexedDB.open(name, version);
  opening.onupgradeneeded = () => {
    for (const {name, keyPath, autoIncrement, indexes, keys, values} of stores) {
      const store = opening.result.createObjectStore(name, {keyPath, autoIncrement});
      for (const index of indexes) store.createIndex(index.name, index.keyPath, index);
      values.forEach((value, i) => store.put(value, keyPath === null ? keys[i] : undefined));
    }
  };
  (await result(opening)).close();
}

async function write(text) {
  const {local = [], databases = []} = JSON.parse(text || "{}");
  localStorage.clear();
  for (const [key, value] of local) localStorage.setItem(key, value);
  await Promise.allSettled(databases.map(writeDatabase));
  return "";
}
