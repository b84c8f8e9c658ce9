// Runs beside page.js. Chrome draws a field's calendar, colours and suggestions outside the picture, so Quay draws them instead.
(() => {
  const {report, listen, after, cornerOf} = quayPage;
  const hasPicker = field => field instanceof HTMLInputElement && !field.disabled && !field.readOnly &&
    ["date", "datetime-local", "month", "week", "time", "color"].includes(field.type);
  let open, suggesting = false, filling = false;

  const showPicker = (e, field) => {
    if (e.defaultPrevented || !hasPicker(field)) return;
    e.preventDefault();
    open = field;
    report({kind: "picker", type: field.type, text: field.value, min: field.min, max: field.max, ...cornerOf(field, e)});
  };
  // The rest of a date field is for typing.
  const onIcon = (e, field) => field.getBoundingClientRect().right - e.clientX < 26 + parseFloat(getComputedStyle(field).paddingRight);
  after("click", (e, field) => hasPicker(field) && (field.type === "color" || onIcon(e, field)) && showPicker(e, field));
  after("keydown", (e, field) => ([" ", "F4"].includes(e.key) || e.altKey && e.key === "ArrowDown") && showPicker(e, field));
  addEventListener("quay-picker", e => showPicker(e, e.composedPath()[0]), true);

  const suggest = (e, field) => {
    if (filling || !(field instanceof HTMLInputElement) || !field.list || field.readOnly || hasPicker(field) || field.type === "range") return;
    const typed = field.value.toLowerCase();
    const items = [...field.list.options].filter(option => !option.disabled && option.value && (option.value + "\n" + option.label).toLowerCase().includes(typed));
    open = field;
    suggesting = true;
    report({kind: "suggest", items: items.slice(0, 200).map(option => ({value: option.value, label: option.label})), ...cornerOf(field, e)});
  };
  for (const type of ["click", "input"]) listen(type, e => suggest(e, e.composedPath()[0]));
  after("keydown", (e, field) => e.key === "ArrowDown" && !e.defaultPrevented && suggest(e, field));
  listen("focusout", () => {
    if (suggesting) report({kind: "suggest", items: []});
    suggesting = false;
  });

  globalThis.quayFill = value => {
    if (!open || open.value === value) return;
    open.value = value;
    quayEdited.add(open);
    filling = true;
    open.dispatchEvent(new Event("input", {bubbles: true, composed: true}));
    open.dispatchEvent(new Event("change", {bubbles: true}));
    filling = false;
  };

  addEventListener("quay-ask", e => report({kind: "permission", text: String(e.detail)}));
  globalThis.quayAnswered = question => dispatchEvent(new CustomEvent("quay-answered", {detail: question}));
})();
