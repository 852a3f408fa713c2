// Building blocks. Text only ever enters the page as text nodes and attribute values.

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
function fill(element, attributes, ...content) {
  for (const [name, value] of Object.entries(attributes))
    if (value !== undefined) element.setAttribute(name, String(value));
  for (const part of content) {
    if (Array.isArray(part)) for (const inner of part) fill(element, {}, inner);
    else if (part) element.append(part);
  }
  return element;
}

/**
 * @param {string} selector a tag and its classes, as in "p.note"
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
function html(selector, attributes = {}, ...content) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  return fill(element, attributes, content);
}

/** @type {(selector: string, ...content: Content[]) => HTMLElement} */
const tag = (selector, ...content) => html(selector, {}, content);

/** @type {(name: string, attributes: Attributes, ...content: Content[]) => SVGElement} */
const svg = (name, attributes, ...content) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", name), attributes, content);

/**
 * @param {HTMLElement} element
 * @param {Record<string, number>} shares of its container, by CSS property
 */
function placed(element, shares) {
  for (const [property, share] of Object.entries(shares))
    element.style.setProperty(property, `${100 * share}%`);
  return element;
}

/** @type {(element: Element, ...content: Content[]) => void} */
function refill(element, ...content) {
  element.replaceChildren();
  fill(element, {}, content);
}

/** @type {(selector: string, attributes: Attributes, act: () => void, ...content: Content[]) => HTMLElement} */
function button(selector, attributes, act, ...content) {
  const element = html(selector, { type: "button", ...attributes }, content);
  element.addEventListener("click", act);
  return element;
}

/** @type {(id: string, title: string, ...content: Content[]) => HTMLElement} */
const section = (id, title, ...content) =>
  html("section", { id, "aria-label": title }, tag("h2", title), content);

/** @type {(classes: string, title: Content, ...content: Content[]) => HTMLElement} */
const card = (classes, title, ...content) => tag(`div.card.${classes}`, tag("h3", title), content);

/** @type {(...content: Content[]) => HTMLElement} */
const note = (...content) => tag("p.note", content);

/** @type {(tone: string, text: string) => HTMLElement} */
const badge = (tone, text) => tag(`span.badge.${tone}`, text);

/** @type {(verdict: Verdict) => HTMLElement} */
const verdictBadge = (verdict) => badge(VERDICTS[verdict].tone, VERDICTS[verdict].label);

/** @type {(place: Place) => HTMLElement} */
const placeTag = (place) => html("span.place", { title: place.file ?? undefined }, where(place));

/** @type {(share: number, text: string) => HTMLElement} */
const meter = (share, text) =>
  tag("span.meter", tag("i", placed(tag("b"), { width: Math.min(share, 1) })), tag("span", text));

/** @type {(entries: string[][]) => HTMLElement} */
const legend = (entries) =>
  tag(
    "ul.legend",
    entries.map(([kind, label]) => tag("li", tag(`i.key.${kind}`), label)),
  );

/** @type {(label: string, rows: HTMLElement[]) => HTMLElement} */
const listing = (label, rows) =>
  html("div.listing", { tabindex: 0, role: "group", "aria-label": label }, tag("div", rows));

/** @param {string} text */
function copyable(text) {
  const code = tag("pre", text);
  const copy = button(
    "button.copy",
    { "aria-live": "polite" },
    async () => {
      getSelection()?.selectAllChildren(code);
      try {
        await navigator.clipboard.writeText(`${text}\n`);
        copy.textContent = "Copied";
      } catch {
        copy.textContent = "Press Ctrl+C";
      }
    },
    "Copy",
  );
  copy.addEventListener("blur", () => refill(copy, "Copy"));
  return tag("div.copyable", code, copy);
}
