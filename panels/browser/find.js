// Find in page, for one frame. Matches are highlights, which leave the page's elements as they are.
(() => {
  const maxMatches = 10000;
  let matches = [], sheet;

  // Gathers the text that is drawn. A match may run through inline elements, but not from one block to the next.
  const gather = (parent, into) => {
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (node.nodeType === Node.TEXT_NODE) {
        into.nodes.push({node, start: into.text.length});
        into.text += node.data;
      } else if (node.nodeType === Node.ELEMENT_NODE && !["select", "textarea", "noscript"].includes(node.localName)) {
        const {display} = getComputedStyle(node), edge = display === "inline" || display === "contents" ? "" : "\0";
        if (display !== "contents" && !node.checkVisibility({visibilityProperty: true})) continue;
        into.text += edge;
        if (node.shadowRoot) gather(node.shadowRoot, into);
        gather(node.localName === "details" && !node.open ? node.querySelector("summary") ?? {} : node, into);
        into.text += edge;
      }
    }
    return into;
  };

  globalThis.quayFind = sought => {
    matches = [];
    for (const name of ["quay-match", "quay-current"]) CSS.highlights.delete(name);
    if (!sought.trim()) return 0;
    const {text, nodes} = gather(document, {text: "", nodes: []});
    const pattern = new RegExp(sought.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+"), "giu");
    let at = 0;
    const placeOf = (offset, isEnd) => {
      while (at + 1 < nodes.length && nodes[at + 1].start + isEnd <= offset) at++;
      return [nodes[at].node, offset - nodes[at].start];
    };
    for (const match of text.matchAll(pattern)) {
      const range = new Range();
      range.setStart(...placeOf(match.index, false));
      range.setEnd(...placeOf(match.index + match[0].length, true));
      if (matches.push(range) === maxMatches) break;
    }
    if (!sheet) {
      sheet = new CSSStyleSheet();
      sheet.replaceSync("::highlight(quay-match) { background: #ff0; color: #000 } ::highlight(quay-current) { background: #ff9632; color: #000 }");
    }
    if (matches.length && !document.adoptedStyleSheets.includes(sheet)) document.adoptedStyleSheets.push(sheet);
    CSS.highlights.set("quay-match", new Highlight(...matches));
    return matches.length;
  };

  globalThis.quayShowMatch = index => {
    const range = matches[index];
    CSS.highlights.set("quay-current", Object.assign(new Highlight(range), {priority: 1}));
    range.startContainer.parentElement?.scrollIntoViewIfNeeded(true);
    // The element may be taller than the view.
    const {top, bottom} = range.getBoundingClientRect();
    if (top < 0 || bottom > innerHeight) scrollBy({top: top - innerHeight / 2, behavior: "instant"});
    return index;
  };
})();
