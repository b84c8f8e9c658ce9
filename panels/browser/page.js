// Runs in a world of its own in every frame, and reports what a screencast cannot
// show: title, cursor, tooltips, select lists, the context menu and copied text.
(() => {
  const report = message => quayReport(JSON.stringify(message));
  const listen = (type, handler) => addEventListener(type, e => e.isTrusted && handler(e), true);

  // after runs a handler where the browser's default action would: once the
  // page's own listeners have had the event.
  const after = (type, handler) => listen(type, event => {
    const finished = new AbortController();
    const path = event.composedPath();
    for (const node of path) {
      node.addEventListener(type, e => {
        if (e === event && (e.cancelBubble || node === path.at(-1))) handler(e, path[0]);
      }, {signal: finished.signal});
    }
    setTimeout(() => finished.abort());
  });

  // cornerOf places a menu below a field. A frame does not know where it is itself, so a click serves as the origin.
  const cornerOf = (field, e) => {
    const box = field.getBoundingClientRect(), fromPointer = e instanceof MouseEvent && e.detail > 0;
    return {fromPointer, x: box.left - (fromPointer ? e.clientX : 0), y: box.bottom - (fromPointer ? e.clientY : 0), width: box.width};
  };
  globalThis.quayPage = {report, listen, after, cornerOf};

  // For carry.js: the fields that have been typed in, which their values alone do not show.
  globalThis.quayEdited = new WeakSet();
  let edited = window === top;
  listen("input", e => {
    quayEdited.add(e.composedPath()[0]);
    if (!edited) report({kind: "edited"});
    edited = true;
  });

  if (window === top) {
    report({kind: "top"});
    let title;
    const reportTitle = () => title !== document.title && report({kind: "title", text: title = document.title});
    const watchTitle = () => {
      reportTitle();
      if (document.head) new MutationObserver(reportTitle).observe(document.head, {subtree: true, childList: true, characterData: true});
    };
    if (document.readyState === "loading") listen("DOMContentLoaded", watchTitle); else watchTitle();
    listen("pageshow", () => { report({kind: "top"}); title = undefined; reportTitle(); });
  }

  // Chrome would ask about another program's link in a dialog that nobody can see,
  // and take no input until it was answered.
  globalThis.navigation?.addEventListener("navigate", e => {
    if (/^(https?|about|blob|data|file|chrome[a-z-]*):/.test(e.destination.url)) return;
    e.preventDefault();
    report({kind: "external", link: e.destination.url});
  });

  const linkOf = e => e.composedPath().find(node => node instanceof HTMLAnchorElement && node.href)?.href ?? "";
  const overText = (element, e) => [...element.childNodes].some(node => {
    if (node.nodeType !== Node.TEXT_NODE) return false;
    const range = new Range();
    range.selectNode(node);
    return [...range.getClientRects()].some(r => e.clientX >= r.left && e.clientX <= r.right && e.clientY >= r.top && e.clientY <= r.bottom);
  });
  let pointed;
  listen("mouseout", () => pointed = undefined);
  listen("mousemove", e => {
    const element = e.composedPath()[0];
    if (!(element instanceof Element)) return;
    const style = getComputedStyle(element);
    let cursor = style.cursor.split(",").at(-1).trim();
    if (cursor === "auto") cursor = element.isContentEditable || style.userSelect !== "none" && overText(element, e) ? "text" : "default";
    const link = linkOf(e);
    const tooltip = e.composedPath().map(node => node instanceof SVGElement ? node.querySelector(":scope > title")?.textContent : node.getAttribute?.("title"))
      .find(title => typeof title === "string") ?? "";
    if (pointed !== cursor + link + tooltip) report({kind: "pointer", text: cursor, link, tooltip});
    pointed = cursor + link + tooltip;
  });

  let openSelect;
  const showList = (e, select) => {
    if (e.defaultPrevented || !(select instanceof HTMLSelectElement) || select.multiple || select.size > 1 || select.disabled) return;
    if (getComputedStyle(select).appearance === "base-select") return; // drawn in the page
    e.preventDefault();
    select.focus();
    openSelect = select;
    report({
      kind: "select", selected: select.selectedIndex, ...cornerOf(select, e),
      items: [...select.options].map(option => ({
        label: option.label, group: option.parentElement.label ?? "", hidden: option.hidden, disabled: option.matches(":disabled"),
      })),
    });
  };
  after("mousedown", (e, target) => e.button === 0 && showList(e, target));
  after("keydown", (e, target) => ([" ", "Enter", "F4"].includes(e.key) || e.altKey && e.key === "ArrowDown") && showList(e, target));
  globalThis.quayChoose = index => {
    if (!openSelect || openSelect.selectedIndex === index) return;
    openSelect.selectedIndex = index;
    quayEdited.add(openSelect);
    openSelect.dispatchEvent(new Event("input", {bubbles: true, composed: true}));
    openSelect.dispatchEvent(new Event("change", {bubbles: true}));
  };

  after("contextmenu", e => {
    if (e.defaultPrevented) return;
    e.preventDefault();
    report({kind: "context", link: linkOf(e), text: String(getSelection())});
  });

  for (const type of ["copy", "cut"]) {
    after(type, e => report({kind: "copy", text: e.defaultPrevented ? e.clipboardData.getData("text/plain") : String(getSelection())}));
  }
  addEventListener("quay-copy", e => report({kind: "copy", text: String(e.detail)}));

  for (const type of ["focus", "mousedown"]) listen(type, () => report({kind: "focus"}));
  // offerPaste reports whether the page left the paste to the browser.
  const offerPaste = fill => {
    let target = document.activeElement ?? document.documentElement;
    while (target.shadowRoot?.activeElement) target = target.shadowRoot.activeElement;
    const clipboardData = new DataTransfer();
    fill(clipboardData);
    return target.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true, cancelable: true, composed: true}));
  };
  globalThis.quayPaste = text => offerPaste(data => data.setData("text/plain", text)) && document.execCommand("insertText", false, text);
  globalThis.quayPasteImage = base64 => {
    const file = new File([Uint8Array.from(atob(base64), byte => byte.charCodeAt(0))], "image.png", {type: "image/png"});
    if (offerPaste(data => data.items.add(file))) document.execCommand("insertImage", false, "data:image/png;base64," + base64);
  };

  // quaySourceMap fetches the map of one of the page's scripts. A page can name any address in a stack, so only its own are fetched.
  globalThis.quaySourceMap = async script => {
    const read = address => fetch(address, {mode: "same-origin", cache: "force-cache"}).then(response => response.text());
    if (new URL(script).origin !== origin) return "";
    const map = (await read(script)).match(/\/\/# sourceMappingURL=(\S+)\s*$/)?.[1];
    return map ? read(new URL(map, script)) : "";
  };
})();
