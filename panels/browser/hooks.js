// Runs in the page's own world, and passes on the calls that Chrome would answer outside the picture. They raise no event.
(() => {
  const wrap = (owner, name, apply) => { if (owner?.[name]) owner[name] = new Proxy(owner[name], {apply}); };

  wrap(globalThis.Clipboard?.prototype, "writeText", (write, clipboard, [text]) =>
    write.call(clipboard, text).then(() => { dispatchEvent(new CustomEvent("quay-copy", {detail: String(text)})); }));

  wrap(globalThis.HTMLInputElement?.prototype, "showPicker", (show, field, args) => {
    if (field.dispatchEvent(new Event("quay-picker", {composed: true, cancelable: true}))) show.apply(field, args);
  });

  // Chrome denies what nobody has granted. So the user is asked first, and Chrome is told the answer before it gets the call.
  if (window !== top || !navigator.permissions) return;
  const ask = async (...names) => {
    const states = await Promise.all(names.map(name => navigator.permissions.query({name})));
    const question = names.filter((_, i) => states[i].state !== "granted").join(" ");
    if (!question) return;
    await new Promise(done => {
      const answered = new AbortController();
      addEventListener("quay-answered", e => e.detail === question && done(answered.abort()), {signal: answered.signal});
      dispatchEvent(new CustomEvent("quay-ask", {detail: question}));
    });
  };
  wrap(globalThis.Notification, "requestPermission", (request, self, args) => ask("notifications").then(() => request.apply(self, args)));
  wrap(globalThis.MediaDevices?.prototype, "getUserMedia", (get, devices, [wanted]) =>
    ask(...[wanted?.video && "camera", wanted?.audio && "microphone"].filter(Boolean)).then(() => get.call(devices, wanted)));

  const place = globalThis.Geolocation?.prototype, watches = new Map();
  let lastWatch = 0;
  wrap(place, "getCurrentPosition", (get, self, args) => { ask("geolocation").then(() => get.apply(self, args)); });
  wrap(place, "watchPosition", (watch, self, args) => {
    watches.set(++lastWatch, ask("geolocation").then(() => watch.apply(self, args)));
    return lastWatch;
  });
  wrap(place, "clearWatch", (clear, self, [id]) => { watches.get(id)?.then(own => clear.call(self, own)); });
})();
