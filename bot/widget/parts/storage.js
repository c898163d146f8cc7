// Persists the conversation in sessionStorage. It ends with the tab, so a shared computer's next user cannot read it.

const MAX_STORED_MESSAGES = 100;
const storageKey = `persona-engine ${serverUrl} ${options.persona ?? ""}`;

function createConversation(persona) {
  // crypto.randomUUID is unavailable outside secure contexts.
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  const id = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  return { id, persona, speaker: persona, messages: [], buttons: [], draft: "", isOpen: false };
}

function loadConversation() {
  try {
    const stored = JSON.parse(sessionStorage.getItem(storageKey));
    if (stored.id && Array.isArray(stored.messages) && Array.isArray(stored.buttons)) return stored;
  } catch {} // the entry is missing or corrupt, or storage is blocked
  return createConversation(options.persona?.trim());
}

function storeConversation(conversation) {
  conversation.messages = conversation.messages.slice(-MAX_STORED_MESSAGES);
  try {
    sessionStorage.setItem(storageKey, JSON.stringify(conversation));
  } catch {} // storage is blocked or full, so the conversation lasts until the page unloads
}
