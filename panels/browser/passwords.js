// Runs beside page.js in every frame, and tells Quay what the password fields hold, so that no tool's result does.
(() => {
  // A field that has held a password stays one when the page shows it as text.
  const fields = new WeakSet(), values = new Set();
  const named = field => field.type === "text" && ["autocomplete", "name", "id"].some(name => /passw(or)?d|passphrase/i.test(field.getAttribute(name) ?? ""));
  const isPassword = field => {
    if (field.localName === "input" && (field.type === "password" || named(field))) fields.add(field);
    return fields.has(field);
  };
  globalThis.quayIsPassword = isPassword;

  const report = (field, kind) => {
    if (!field.value) return;
    values.add(field.value);
    quayReport(JSON.stringify({kind, text: field.value}));
  };

  const shown = new MutationObserver(changes => {
    for (const {target, oldValue} of changes) if (oldValue?.toLowerCase() === "password") fields.add(target);
  });
  const watch = root => shown.observe(root, {subtree: true, attributeFilter: ["type"], attributeOldValue: true});
  watch(document);
  // An observer does not see into shadow roots, so each is watched from the first click or key in it.
  for (const type of ["mousedown", "keydown"]) {
    addEventListener(type, e => e.composedPath().filter(node => node instanceof ShadowRoot).forEach(watch), true);
  }
  for (const [type, kind] of [["input", "passwordSoFar"], ["change", "password"], ["focusout", "password"]]) {
    addEventListener(type, e => isPassword(e.composedPath()[0]) && report(e.composedPath()[0], kind), true);
  }

  function* inputsUnder(root) {
    for (const element of root.querySelectorAll("*")) {
      if (element.localName === "input") yield element;
      if (element.shadowRoot) yield* inputsUnder(element.shadowRoot);
    }
  }

  const covered = new Map();
  const uncover = () => {
    for (const [field, before] of covered) field.style.webkitTextSecurity = before;
    covered.clear();
  };

  // quayPasswords returns the fields' values, and prepares the fields for the tool that is about to run, if any.
  globalThis.quayPasswords = tool => {
    uncover();
    const inputs = [...inputsUnder(document)], found = inputs.filter(isPassword);
    for (const field of found) if (field.value) values.add(field.value);
    // Some "show" buttons put another field in the password's place.
    for (const field of inputs.filter(field => fields.has(field) || field.type === "text" && field.value.length > 5 && values.has(field.value))) {
      if (tool === "browser_evaluate") field.dispatchEvent(new Event("quay-password", {composed: true}));
      if (tool === "browser_take_screenshot" && field.type !== "password") {
        covered.set(field, field.style.webkitTextSecurity);
        field.style.setProperty("-webkit-text-security", "disc", "important");
      }
    }
    return found.map(field => field.value);
  };
})();
