// The conversation's state, and the operations that change it.

let conversation = loadConversation();
let outbox = []; // messages that are displayed but not yet answered
let speakerProfile; // the persona last fetched

function saveState() {
  conversation.draft = getUnsentText();
  storeConversation(conversation);
}

function getUnsentText() {
  const pendingTexts = outbox.filter((message) => message.isTyped).map((message) => message.text);
  return [...pendingTexts, input.value].filter(Boolean).join("\n");
}

async function refreshSpeaker() {
  const { id, speaker } = conversation;
  const isStale = () => conversation.id !== id || conversation.speaker !== speaker;
  if (speakerProfile && speakerProfile.name === speaker) return;
  try {
    const persona = await fetchPersona(speaker);
    if (isStale()) return;
    if (!persona && speaker && !conversation.messages.length) {
      console.warn(`persona-engine: ${serverUrl} has no public persona named "${speaker}". Check data-persona.`);
      conversation.persona = conversation.speaker = undefined;
      return refreshSpeaker();
    }
    speakerProfile = persona ?? { name: speaker }; // the server does not list the visitor's mirror
    conversation.speaker = speakerProfile.name;
    if (!outbox.length) renderSpeaker();
  } catch (error) {
    if (!isStale() && !conversation.messages.length && !errorBanner.firstChild) showError(error, refreshSpeaker);
  }
}

function submitInput() {
  const text = input.value.trim();
  if (!text) return;
  input.value = "";
  sendMessage({ text, payload: text, isTyped: true });
}

// The pressed button is removed, so focus moves to the next button group. Focusing one button would bias the answer.
async function sendButtonMessage(message) {
  const focusedElement = resetFocus();
  await sendMessage(message);
  if (shadowRoot.activeElement === focusedElement && conversation.buttons.length && !input.value) {
    buttonTray.focus({ preventScroll: true });
  }
}

async function sendMessage(message) {
  const queue = outbox;
  const node = message.text ? createMessage({ isVisitor: true, text: message.text }) : new Text();
  messageLog.append(node);
  queue.push({ ...message, node });
  errorBanner.replaceChildren();
  renderButtons();
  saveState();
  if (queue.length > 1) return; // an earlier call is draining the queue
  while (queue.length) {
    const [{ payload, persona }] = queue;
    const turn = await requestTurn(conversation.id, payload, persona ?? conversation.persona)
      .catch((error) => ({ error }));
    if (queue !== outbox) return; // the conversation was reset during the request
    if (turn.error) restoreUnsentMessages(turn.error);
    else recordTurn(queue.shift(), turn);
    saveState();
  }
  renderSpeaker();
  renderButtons();
  if (!errorBanner.firstChild) refreshSpeaker();
}

function recordTurn(sentMessage, turn) {
  conversation.persona = sentMessage.persona ?? conversation.persona;
  conversation.speaker = turn.speaker ?? conversation.speaker;
  conversation.buttons = turn.buttons;
  const replies = turn.replies.map((reply) => ({ ...reply, speaker: conversation.speaker }));
  conversation.messages.push(...(sentMessage.text ? [{ isVisitor: true, text: sentMessage.text }] : []), ...replies);
  sentMessage.node.after(...replies.map(createMessage));
  while (messageLog.children.length > MAX_STORED_MESSAGES) messageLog.firstChild.remove();
  errorBanner.replaceChildren();
}

// Empties the outbox after a failed request. Typed text returns to the input, and buttons are rendered again.
function restoreUnsentMessages(error) {
  const [failedMessage] = outbox;
  input.value = getUnsentText();
  for (const { node } of outbox.splice(0)) node.remove();
  showError(error, failedMessage.isTyped ? submitInput : () => sendButtonMessage(failedMessage));
}

function resetConversation(persona) {
  conversation = { ...createConversation(persona), isOpen: conversation.isOpen, draft: input.value };
  outbox = [];
  renderConversation();
  saveState();
  refreshSpeaker();
}

function choosePersona(persona) {
  const payload = `/choose_persona${JSON.stringify({ persona })}`;
  if (conversation.messages.length || outbox.length) sendMessage({ payload, persona });
  else resetConversation(persona);
}
