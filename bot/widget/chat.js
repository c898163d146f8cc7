// The demo page. The picker calls the widget's choose(), and the profile follows its persona-speaker event.
"use strict";

const MAX_SCORE = 40;
const RADIUS = 100;
const TRAIT_POLES = {
  openness: ["practical", "curious"],
  conscientiousness: ["spontaneous", "organised"],
  extraversion: ["reserved", "outgoing"],
  agreeableness: ["blunt", "warm"],
  neuroticism: ["calm", "anxious"],
};

const getElement = (id) => document.getElementById(id);
const cloneTemplate = (id) => getElement(id).content.firstElementChild.cloneNode(true);
const getScores = (persona) => Object.keys(TRAIT_POLES).map((trait) => persona.traits[trait]);

const widget = document.querySelector("persona-chat");
let personas = [];

function computeVertex(index, score) {
  const angle = (2 * Math.PI * index) / 5;
  const distance = RADIUS * (0.12 + (0.88 * score) / MAX_SCORE); // the offset keeps all-zero scores visible
  return [distance * Math.sin(angle), -distance * Math.cos(angle)];
}

const buildPolygonPath = (scores) => `M${scores.map((score, index) => computeVertex(index, score)).join("L")}Z`;
const buildGridPath = (score) => buildPolygonPath(Array(5).fill(score));

function renderChartGrid() {
  const appendShape = (tag, attributes) => {
    const node = document.createElementNS(getElement("grid").namespaceURI, tag);
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    return getElement("grid").appendChild(node);
  };
  for (const score of [10, 20, 30, 40]) appendShape("path", { d: buildGridPath(score) });
  Object.keys(TRAIT_POLES).forEach((trait, index) => {
    const [x, y] = computeVertex(index, MAX_SCORE + 8);
    appendShape("path", { d: `M0,0L${computeVertex(index, MAX_SCORE)}` });
    appendShape("text", { x, y }).textContent = trait[0].toUpperCase();
    const row = getElement("traits").appendChild(cloneTemplate("trait"));
    row.querySelector(".label").textContent = trait;
  });
}

function createOption(persona) {
  const option = cloneTemplate("option");
  option.querySelector("input").value = option.title = option.querySelector("span").textContent = persona.name;
  option.querySelector(".outline").setAttribute("d", buildGridPath(MAX_SCORE));
  option.querySelector(".shape").setAttribute("d", buildPolygonPath(getScores(persona)));
  return option;
}

function renderProfile(persona) {
  getElement("name").textContent = persona.name;
  getElement("description").textContent = persona.description;
  getElement("shape").setAttribute("d", buildPolygonPath(getScores(persona)));
  Object.entries(TRAIT_POLES).forEach(([trait, [low, high]], index) => {
    const [row, score] = [getElement("traits").children[index], persona.traits[trait]];
    row.querySelector(".level").textContent = score <= 15 ? low : score >= 25 ? high : "in between";
    row.querySelector("b").textContent = score;
    row.querySelector("i").style.width = `${(100 * score) / MAX_SCORE}%`;
  });
  getElement("snippet").textContent = buildSnippet(persona.name);
  getElement("copied").textContent = "";
  getElement("profile").hidden = getElement("embed").hidden = false;
}

function buildSnippet(name) {
  const escapeHtml = (text) => text.replace(/[&"<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  const source = new URL("widget.js", location.href).href;
  return `<script src="${escapeHtml(source)}" data-persona="${escapeHtml(name)}" defer></script>`;
}

// For an unlisted speaker, such as the visitor's mirror, the previous profile stays and no option is checked.
function syncWithSpeaker() {
  const persona = personas.find(({ name }) => name === widget.speaker);
  for (const radio of getElement("picker").querySelectorAll("input")) radio.checked = radio.value === widget.speaker;
  if (persona || getElement("profile").hidden) renderProfile(persona ?? personas[0]);
}

async function copySnippet() {
  try {
    await navigator.clipboard.writeText(getElement("snippet").textContent);
    getElement("copied").textContent = "Copied";
  } catch {
    // The Clipboard API is unavailable outside secure contexts.
    getSelection().selectAllChildren(getElement("snippet"));
    getElement("copied").textContent = "Selected, ready to copy";
  }
}

async function loadPersonas() {
  const body = await fetch("personas").then((response) => response.json()).catch(() => ({}));
  personas = body.personas ?? [];
  if (!personas.length) {
    getElement("error").textContent = body.personas
      ? "There is no public persona yet. Add one with: persona import FILE"
      : "The personas could not be loaded. Please reload the page in a moment.";
    return;
  }
  getElement("picker").append(...personas.map(createOption));
  widget.addEventListener("persona-speaker", syncWithSpeaker);
  syncWithSpeaker();
}

getElement("picker").addEventListener("change", ({ target }) => widget.choose(target.value));
getElement("copy").addEventListener("click", copySnippet);
renderChartGrid();
loadPersonas();
