// The chat widget: <script src="https://bot.example/widget.js" data-persona="Mira" defer></script>
// It is served as one script, styles included, so a Content-Security-Policy need allow only it and its requests.
// It never parses HTML: text from a visitor, a persona or the server is inserted as text nodes.
//
// The server replaces each `include` call with that file from parts/: JavaScript as source, CSS as a string literal.
// The parts share this function's scope.
(() => {
  "use strict";

  const options = document.currentScript.dataset;
  const serverUrl = new URL(".", document.currentScript.src);
  const STYLES = include("styles.css");

  include("strings.js");
  include("components.js");
  include("transport.js");
  include("storage.js");
  include("controller.js");
  include("view.js");
  include("window.js");

  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", mountWidget);
  else mountWidget();
})();
