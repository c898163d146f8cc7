// Stateless functions that create DOM elements.

const LIKERT_VALUES = [1, 2, 3, 4, 5];
const MAX_SCORE = 40;
const ICON_PATHS = {
  chat: "M21 12a8.5 8.5 0 0 1-12.4 7.5L3.5 21l1.5-5.1A8.5 8.5 0 1 1 21 12Z",
  reset: "M4 12a8 8 0 1 0 2.6-5.9L4 8.5M4 4v4.5h4.5",
  close: "M6 6l12 12M18 6 6 18",
  send: "M12 19V5M6 11l6-6 6 6",
};

// An attribute whose value is a function becomes an event listener. Falsy children are skipped.
function createElement(tag, attributes = {}, ...children) {
  const isSvg = tag === "svg" || tag === "path";
  const element = isSvg ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children.flat().filter(Boolean));
  return element;
}

function createIconButton(icon, label, click) {
  return createElement("button", { type: "button", class: `icon ${icon}`, "aria-label": label, title: label, click },
    createElement("svg", { viewBox: "0 0 24 24", "aria-hidden": true },
      createElement("path", { d: ICON_PATHS[icon] })));
}

function createMessage({ isVisitor, speaker, text, image, rating, scores }) {
  const lines = text ? String(text).split(/(?<=\n)/) : [];
  const byline = [isVisitor ? STRINGS.visitor : speaker, rating?.trait].filter(Boolean).join(" · ");
  return createElement("div", { class: `message ${isVisitor ? "visitor" : "bot"}` },
    byline && createElement("div", { class: "speaker" }, byline),
    createElement("div", { class: "bubble" },
      createElement("p", { dir: "auto" },
        lines.map((line) => createElement("span", { class: line.startsWith("- ") ? "item" : "" }, line))),
      image && createElement("img", { src: image, alt: STRINGS.imageAlt, referrerpolicy: "no-referrer" }),
      rating && createRating(rating),
      scores && createScoreChart(scores)));
}

function createRating({ value, label }) {
  return createElement("div", { class: "rating", role: "img", "aria-label": STRINGS.formatRating(value, label) },
    createElement("div", { class: "points" },
      LIKERT_VALUES.map((point) => createElement("i", { class: point === value ? "chosen" : "" }, String(point)))),
    createElement("div", { class: "anchors" },
      STRINGS.scaleAnchors.map((anchor) => createElement("span", {}, anchor))));
}

function createScoreChart(scores) {
  const entries = Object.entries(scores);
  const cells = entries.flatMap(([trait, score]) => {
    const bar = createElement("i");
    bar.style.width = `${(100 * score) / MAX_SCORE}%`;
    return [
      createElement("span", {}, trait),
      createElement("div", { class: "track" }, bar),
      createElement("b", {}, String(score)),
    ];
  });
  const label = STRINGS.formatScores(entries, MAX_SCORE);
  return createElement("div", { class: "scores", role: "img", "aria-label": label }, cells);
}
