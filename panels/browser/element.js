// Describes the element that it is called on, for an agent that has to find it in the source.
function () {
  const element = this.nodeType === Node.ELEMENT_NODE ? this : this.element ?? this.parentElement;
  // Text is cut between words, as half a secret could not be masked.
  const cut = (text, limit) => text.length > limit ? text.slice(0, limit + 1).replace(/\s*\S*$/, "") + "…" : text;

  // The shortest path that selects this element alone. Playwright's ">>" leads into a shadow root.
  const selectorOf = target => {
    const root = target.getRootNode(), steps = [];
    for (let node = target; node; node = node.parentElement) {
      const testID = node.getAttribute("data-testid");
      let step = CSS.escape(node.localName);
      if (node.id) step += "#" + CSS.escape(node.id);
      else if (testID) step += `[data-testid=${JSON.stringify(testID)}]`;
      else step += [...node.classList].slice(0, 2).map(name => "." + CSS.escape(name)).join("");
      const siblings = [...node.parentNode.children];
      if (siblings.filter(other => other.matches(step)).length > 1) step += `:nth-child(${siblings.indexOf(node) + 1})`;
      steps.unshift(step);
      if (root.querySelectorAll(steps.join(" > ")).length === 1) break;
    }
    return (root.host ? selectorOf(root.host) + " >> " : "") + steps.join(" > ");
  };

  let room = 30;
  const markupOf = (node, depth) => {
    const indent = "  ".repeat(depth + 1), words = text => cut(text.replace(/\s+/g, " ").trim(), 160);
    if (node.nodeType === Node.TEXT_NODE) return node.data.trim() ? [indent + words(node.data)] : [];
    if (node.nodeType !== Node.ELEMENT_NODE || ["script", "style"].includes(node.localName)) return [];
    const secret = name => name === "value" && ["password", "hidden"].includes(node.type) || name === "nonce";
    const open = `<${[node.localName, ...[...node.attributes].slice(0, 12).filter(({name}) => !secret(name))
      .map(({name, value}) => value ? `${name}="${words(value)}"` : name)].join(" ")}>`, close = `</${node.localName}>`;
    if (!node.childNodes.length) return [indent + open];
    if (!node.children.length) return [indent + open + words(node.textContent) + close];
    if (depth === 3 || node.localName === "svg") return [indent + open + "…" + close];
    const inside = [];
    for (const child of node.childNodes) {
      if (room-- <= 0) { inside.push(indent + "  …"); break; }
      inside.push(...markupOf(child, depth + 1));
    }
    return [indent + open, ...inside, indent + close];
  };

  const style = getComputedStyle(element), box = element.getBoundingClientRect();
  const layoutNames = /flex/.test(style.display) ? ["flex-direction", "justify-content", "align-items", "gap"] : /grid/.test(style.display) ? ["grid-template-columns", "gap"] : [];
  const usual = /^(none|normal|auto|static|visible|start|0px|rgba\(0, 0, 0, 0\)|0px none .*)$/;
  const styles = ["display", ...layoutNames, "position", "z-index", "margin", "padding", "color", "background-color", "background-image", "font-family",
    "font-size", "font-weight", "line-height", "text-align", "border", "border-radius", "box-shadow", "overflow", "transform", "opacity"]
    .map(name => [name, style.getPropertyValue(name)]).filter(([name, value]) => value && !usual.test(value) && name + value !== "opacity1")
    .map(([name, value]) => `${name}: ${cut(value, 80)}`);

  // Development builds note where an element was written, each framework in its own way.
  const components = [];
  const reactSource = node => {
    let source;
    for (let fiber = node[Object.keys(node).find(key => key.startsWith("__reactFiber$"))]; fiber && components.length < 5; fiber = fiber._debugOwner) {
      const name = fiber.type?.displayName ?? fiber.type?.name ?? fiber.name, at = fiber._debugSource;
      if (name) components.push(name);
      source ??= at ? `${at.fileName}:${at.lineNumber}` : (fiber._debugStack?.stack?.match(/https?:\/\/[^\s()]+:\d+:\d+/g) ?? []).find(place => !place.includes("node_modules"));
    }
    return source;
  };
  const sourceOf = node => {
    const svelte = node.__svelte_meta?.loc, data = node.dataset ?? {};
    return reactSource(node) ?? (svelte && `${svelte.file}:${svelte.line}`) ?? data.vInspector ?? node.__vueParentComponent?.type.__file ??
      (data.astroSourceFile && `${data.astroSourceFile}:${data.astroSourceLoc}`);
  };
  let source;
  for (let node = element; node && !source && !components.length; node = node.parentElement) source = sourceOf(node);

  return [
    window !== top && `Frame: ${location.origin}${location.pathname}`,
    `Selector: ${selectorOf(element)}`,
    source && `Source: ${source}`,
    components.length && `Components: ${components.join(" in ")}`,
    `Box: ${Math.round(box.width)}×${Math.round(box.height)} at ${Math.round(box.x)},${Math.round(box.y)}`,
    `Styles: ${styles.join("; ")}`,
    "HTML:", ...markupOf(element, 0),
  ].filter(Boolean).join("\n");
}
