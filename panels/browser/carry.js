// Carries what would be missed from a page into a fresh load of it: fields, the
// scroll position and sessionStorage. It runs in page.js's world, so nothing that
// a script did to the page's own objects applies, and it carries no markup.
(() => {
  const retryFor = 10000; // an app may draw its form well after the page has loaded

  function* fieldsUnder(root) {
    for (const element of root.querySelectorAll("*")) {
      if (element.matches("input:not([type=hidden], [type=file]), textarea, select") || isEditor(element)) yield element;
      if (element.shadowRoot) yield* fieldsUnder(element.shadowRoot);
    }
  }
  const isEditor = element => element.isContentEditable && !element.parentElement?.isContentEditable;
  const isToggle = field => field.type === "checkbox" || field.type === "radio";
  const isChoice = field => isToggle(field) || ["range", "color"].includes(field.type) || field.localName === "select";
  const valueOf = field => isEditor(field) ? field.innerText : isToggle(field) ? field.checked : field.value;
  const isChanged = field => quayEdited.has(field) || "defaultValue" in field && !isToggle(field) && field.value !== field.defaultValue;

  // A field is known by what describes it and never by its position, which in a
  // list that has changed would be another row's.
  const uniqueFields = () => {
    const byName = Map.groupBy(fieldsUnder(document), field => JSON.stringify([
      field.localName, isToggle(field) && field.value, ...["type", "name", "aria-label", "placeholder"].map(name => field.getAttribute(name)),
      !field.name && field.id,
    ]));
    return new Map([...byName].filter(([, fields]) => fields.length === 1).map(([name, [field]]) => [name, field]));
  };

  const put = (field, value) => {
    if (quayEdited.has(field) || valueOf(field) === value) return;
    if (isToggle(field)) {
      field.click();
    } else if (isEditor(field)) {
      if (field.innerText.trim()) return; // the app has brought back a draft, with its formatting
      field.focus({preventScroll: true});
      document.execCommand("insertText", false, value);
    } else {
      field.value = value;
      for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, {bubbles: true, composed: true}));
    }
    quayEdited.add(field);
  };

  const storedInSession = () => {
    try {
      return Object.entries(sessionStorage);
    } catch {
      return []; // an error page has none
    }
  };

  return {
    read: () => ({
      typed: [...fieldsUnder(document)].filter(field => isChanged(field) && !isChoice(field) && !quayIsPassword(field)).map(valueOf).filter(text => text.trim()),
      state: window !== top ? "" : JSON.stringify({
        origin, href: location.href, scroll: [scrollX, scrollY], session: storedInSession(),
        // Outside a form a choice usually acts at once, and must not act twice.
        values: [...uniqueFields()].filter(([, field]) => isChanged(field) && (field.form || !isChoice(field))).map(([name, field]) => [name, valueOf(field)]),
      }),
    }),

    write(text) {
      const state = JSON.parse(text);
      if (window !== top || origin !== state.origin) return;
      for (const [key, value] of state.session) sessionStorage.setItem(key, value);
      let left = state.values;
      const fill = deadline => {
        if (location.href !== state.href) return;
        const fields = uniqueFields();
        for (const [name, value] of left) if (fields.has(name)) put(fields.get(name), value);
        left = left.filter(([name]) => !fields.has(name));
        if (scrollX + scrollY === 0) scrollTo(...state.scroll);
        if (left.length && Date.now() < deadline) setTimeout(fill, 200, deadline);
      };
      addEventListener("load", () => setTimeout(fill, 0, Date.now() + retryFor));
    },
  };
})()
