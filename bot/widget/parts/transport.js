// HTTP requests to the bot's server.

const REQUEST_TIMEOUT_MS = 60_000;

// Its message is shown to the visitor.
class RequestError extends Error {}

let hasReceivedResponse = false;

async function fetchJson(path, init) {
  let response;
  try {
    response = await fetch(new URL(path, serverUrl), { ...init, signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS) });
  } catch (error) {
    const isOutage = hasReceivedResponse || error.name === "TimeoutError";
    throw new RequestError(isOutage ? STRINGS.serverUnreachable : await diagnoseNetworkError());
  }
  hasReceivedResponse = true;
  const body = await response.json().catch(() => null);
  if (response.ok && body) return body;
  throw new RequestError(typeof body?.error === "string" ? body.error : STRINGS.serverUnreachable);
}

// fetch() reports a CORS rejection and an outage identically. Images are exempt from CORS, so one distinguishes them.
async function diagnoseNetworkError() {
  const probe = createElement("img", { src: new URL(`chat/icon.svg?${Date.now()}`, serverUrl) });
  const isReachable = await probe.decode().then(() => true, () => false);
  console.error(
    `persona-engine: ${serverUrl} ${isReachable ? "is running, but rejects this origin" : "did not respond"}. ` +
      `Start it with: persona serve --allow-origin ${location.origin}\n` +
      `If this page has a Content-Security-Policy, its connect-src must allow ${serverUrl.origin}`,
  );
  return isReachable ? STRINGS.originRefused : STRINGS.serverUnreachable;
}

async function fetchPersona(name) {
  return (await fetchJson(`personas?${new URLSearchParams(name ? { name } : {})}`)).personas[0];
}

// Rasa returns a reply's text and its rating as separate messages, and the speaker last. This merges them into a turn.
async function requestTurn(sender, message, persona) {
  // Without a Content-Type header, the request needs no CORS preflight.
  const body = JSON.stringify({ sender, message, metadata: { persona, persona_details: true } });
  const turn = { replies: [], buttons: [], speaker: null };
  for (const { text, image, buttons, custom } of await fetchJson("webhooks/rest/webhook", { method: "POST", body })) {
    if (text || image) turn.replies.push({ text, image });
    const lastReply = turn.replies.at(-1) ?? {};
    lastReply.rating ??= custom?.persona_rating;
    lastReply.scores ??= custom?.persona_scores;
    turn.buttons.push(...(buttons ?? []).map(({ title, payload }) => ({ title, payload: String(payload ?? title) })));
    turn.speaker = custom?.persona_speaker ?? turn.speaker;
  }
  return turn;
}
