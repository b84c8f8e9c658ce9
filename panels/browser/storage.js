// Copies one origin's localStorage and IndexedDB between browser contexts, as JSON.
// A database that JSON cannot hold, or a large one, is left out whole: an app
// rebuilds a missing database, but may not survive half of one.
const maxDatabase = 4 << 20;
const maxRecords = 10000;
const unread = "\0unread";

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
      if (await result(store.count()) > maxRecords) return unread;
      const indexes = [...store.indexNames].map(n => store.index(n))
        .map(({name, keyPath, unique, multiEntry}) => ({name, keyPath, unique, multiEntry}));
      const [keys, values] = await Promise.all([result(store.getAllKeys()), result(store.getAll())]);
      stores.push({name: storeName, keyPath: store.keyPath, autoIncrement: store.autoIncrement, indexes, keys, values});
    }
    const text = JSON.stringify({version, stores}, onlyJSON);
    return text.length > maxDatabase ? unread : text;
  } catch {
    return unread;
  } finally {
    db.close();
  }
}

async function writeDatabase(name, {version, stores}) {
  const fill = (store, {keyPath, keys, values}) => values.forEach((value, i) => store.put(value, keyPath === null ? keys[i] : undefined));
  // Another page may have it open, which would block its deletion but not a change of its records.
  if ((await indexedDB.databases()).some(db => db.name === name && db.version === version)) {
    const db = await result(indexedDB.open(name));
    const transaction = db.transaction(stores.map(store => store.name), "readwrite");
    for (const copy of stores) {
      transaction.objectStore(copy.name).clear();
      fill(transaction.objectStore(copy.name), copy);
    }
    await new Promise(done => transaction.oncomplete = transaction.onabort = done);
    return db.close();
  }
  const opening = indexedDB.open(name, version);
  opening.onupgradeneeded = () => {
    for (const old of [...opening.result.objectStoreNames]) opening.result.deleteObjectStore(old);
    for (const copy of stores) {
      const store = opening.result.createObjectStore(copy.name, {keyPath: copy.keyPath, autoIncrement: copy.autoIncrement});
      for (const index of copy.indexes) store.createIndex(index.name, index.keyPath, index);
      fill(store, copy);
    }
  };
  (await result(opening)).close();
}

// update makes changes, in which null deletes, and returns all that the origin then holds. A key is
// "local:" and an item's name, or "database:" and a database's.
async function update(changes) {
  const blocked = new Set();
  await Promise.all(Object.entries(changes ?? {}).map(async ([key, value]) => {
    const name = key.slice(key.indexOf(":") + 1);
    if (key.startsWith("local:")) return value === null ? localStorage.removeItem(name) : localStorage.setItem(name, value);
    await (value === null ? result(indexedDB.deleteDatabase(name)) : writeDatabase(name, JSON.parse(value))).catch(() => blocked.add(name));
  }));
  const held = {};
  for (let i = 0; i < localStorage.length; i++) held["local:" + localStorage.key(i)] = localStorage.getItem(localStorage.key(i));
  // Opening one would wait behind the request that was blocked.
  for (const db of await indexedDB.databases()) held["database:" + db.name] = blocked.has(db.name) ? unread : await readDatabase(db);
  return JSON.stringify(held);
}
