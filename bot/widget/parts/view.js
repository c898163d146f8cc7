// The widget's elements, and the functions that render the conversation's state into them.

const isInline = Boolean(options.target);

const avatar = createElement("div", { class: "avatar", "aria-hidden": true });
const speakerName = createElement("h2", { dir: "auto" });
const speakerDescription = createElement("p", { class: "about", dir: "auto" });
const messageLog = createElement("div", { role: "log", "aria-label": STRINGS.logLabel });
const typingIndicator = createElement("div", { class: "typing", "aria-hidden": true },
  createElement("i"), createElement("i"), createElement("i"));
const buttonTray = createElement("div", { class: "tray", role: "group", tabindex: -1 });
const scroller = createElement("div",
  { class: "scroller", role: "group", "aria-label": STRINGS.conversationLabel, tabindex: 0 },
  messageLog, typingIndicator, buttonTray);
const errorBanner = createElement("div", { class: "notice", role: "alert" });
const input = createElement("textarea", {
  "aria-label": STRINGS.inputLabel, placeholder: STRINGS.inputPlaceholder,
  rows: 1, dir: "auto", enterkeyhint: "send", input: saveState,
});
const panel = createElement(isInline ? "section" : "dialog", { class: "panel", cancel: closePanel },
  createElement("div", { class: "header" },
    avatar,
    createElement("div", { class: "identity" }, speakerName, speakerDescription),
    createIconButton("reset", STRINGS.newConversation, () => resetConversation(conversation.persona)),
    !isInline && createIconButton("close", STRINGS.close, closePanel)),
  scroller,
  errorBanner,
  createElement("div", { class: "composer" }, input, createIconButton("send", STRINGS.send, submitInput)));
const launcher = createIconButton("chat", STRINGS.chat, () => {
  openPanel();
  resetFocus();
});
const frame = createElement("div",
  { class: "frame", lang: "en", keydown: handleKeyEvent, keypress: handleKeyEvent, keyup: handleKeyEvent },
  panel, !isInline && launcher);
const hostElement = createElement("persona-chat", { [isInline ? "inline" : "floating"]: "" });
hostElement.choose = choosePersona;
const shadowRoot = hostElement.attachShadow({ mode: "open" });

// Returns the bot's buttons or, if it sent none, suggested questions. Those appear only at the start and after a
// rating, and therefore never after a crisis reply.
function getButtons() {
  const { buttons, messages } = conversation;
  if (buttons.length) return buttons;
  const unaskedQuestions = (options.questions ?? STRINGS.defaultQuestions).split("|")
    .map((question) => question.trim())
    .filter((question) => question && !messages.some(({ text }) => text === question));
  const followUps = messages.at(-1)?.rating ? [STRINGS.why, ...unaskedQuestions.slice(0, 2)] : [];
  return (messages.length ? followUps : unaskedQuestions).map((title) => ({ title, payload: title }));
}

function renderButtons() {
  const prompt = conversation.buttons.length && conversation.messages.at(-1)?.text;
  buttonTray.setAttribute("aria-label", prompt || STRINGS.suggestionsLabel);
  buttonTray.replaceChildren(...(outbox.length ? [] : getButtons()).map(({ title, payload }) => {
    // Ignore the second click of a double click, which would hit the next item's button.
    const handleClick = (event) => event.detail < 2 && sendButtonMessage({ text: title, payload });
    const className = payload.includes('"persona_value"') ? "point" : "";
    return createElement("button", { type: "button", class: className, click: handleClick }, title);
  }));
  typingIndicator.hidden = !outbox.length;
  scrollToLatest();
}

// Scrolls to the bottom, unless that would hide the start of a long reply.
function scrollToLatest() {
  scroller.scrollTop = outbox.length ? scroller.scrollHeight : messageLog.lastElementChild.offsetTop - 8;
}

function renderSpeaker() {
  const { speaker } = conversation;
  const title = speaker ? STRINGS.formatTitle(speaker) : STRINGS.chat;
  speakerName.textContent = speaker || STRINGS.chat;
  avatar.textContent = [...speakerName.textContent][0].toUpperCase();
  speakerDescription.textContent = speakerDescription.title =
    (speakerProfile?.name === speaker && speakerProfile?.description) || "";
  launcher.title = title;
  for (const element of [panel, launcher]) element.setAttribute("aria-label", title);
  hostElement.speaker = speaker;
  hostElement.dispatchEvent(new Event("persona-speaker", { bubbles: true }));
}

function renderConversation() {
  messageLog.replaceChildren(...[{ text: STRINGS.welcome }, ...conversation.messages].map(createMessage));
  input.value = conversation.draft ?? "";
  errorBanner.replaceChildren();
  renderSpeaker();
  renderButtons();
}

function showError(error, retryOperation) {
  const isExpected = error instanceof RequestError;
  if (!isExpected) console.error("persona-engine:", error);
  const handleClick = () => {
    resetFocus();
    errorBanner.replaceChildren();
    retryOperation();
  };
  errorBanner.replaceChildren(
    createElement("p", {}, isExpected ? error.message : STRINGS.serverUnreachable),
    createElement("button", { type: "button", click: handleClick }, STRINGS.retry));
  scrollToLatest();
}
