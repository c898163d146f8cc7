// Integration with the host page: mounting, opening and closing, focus, keyboard and viewport.

const isSmallScreen = () => matchMedia("(max-width: 520px), (max-height: 480px)").matches;

function setOpen(isOpen) {
  conversation.isOpen = launcher.hidden = isOpen;
  if (!isOpen) panel.close();
  else if (isSmallScreen()) panel.showModal(); // the panel covers the page, so make the page inert
  else panel.open = true; // unlike show(), this does not move focus
  saveState();
}

function openPanel() {
  setOpen(true);
  renderButtons();
  refreshSpeaker();
}

function closePanel() {
  setOpen(false);
  launcher.focus();
}

// Focuses and returns the input or, on a touch screen, the scroller: the virtual keyboard would cover the reply.
function resetFocus() {
  const target = matchMedia("(pointer: coarse)").matches ? scroller : input;
  target.focus({ preventScroll: true });
  return target;
}

function handleKeyEvent(event) {
  event.stopPropagation(); // event retargeting hides the textarea from the host page's shortcut handlers
  if (event.type !== "keydown" || event.isComposing) return;
  if (event.key === "Escape" && panel.open) closePanel();
  if (event.key === "Enter" && !event.shiftKey && event.target === input) {
    event.preventDefault();
    submitInput();
  }
}

// A virtual keyboard shrinks the visual viewport, but not the layout viewport.
function fitVisualViewport() {
  const isZoomed = visualViewport.scale > 1.01;
  panel.style.setProperty("--visible-height", isZoomed ? "" : `${visualViewport.height}px`);
  panel.style.setProperty("--visible-top", isZoomed ? "" : `${visualViewport.offsetTop}px`);
}

function mountWidget() {
  const container = isInline ? document.querySelector(options.target) : document.body;
  if (!container) return console.error(`persona-engine: no element matches data-target="${options.target}".`);
  const styleSheet = new CSSStyleSheet();
  styleSheet.replaceSync(STYLES);
  shadowRoot.adoptedStyleSheets = [styleSheet];
  shadowRoot.append(frame);
  if (["light", "dark"].includes(options.theme)) frame.style.colorScheme = options.theme;
  if (CSS.supports("color", options.color)) frame.style.setProperty("--brand", options.color);
  container.querySelector(":scope > persona-chat")?.remove(); // a single-page app may run the script again
  renderConversation(); // before attaching, or a screen reader would announce the whole log
  container.append(hostElement);
  new ResizeObserver(scrollToLatest).observe(scroller);
  if (isInline) return refreshSpeaker();
  // In the top layer, the host page's transforms and z-index have no effect.
  frame.popover = "manual";
  frame.showPopover();
  launcher.setAttribute("aria-haspopup", "dialog");
  for (const eventType of ["resize", "scroll"]) visualViewport.addEventListener(eventType, fitVisualViewport);
  if (conversation.isOpen && !isSmallScreen()) openPanel();
}
