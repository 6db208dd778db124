// Jackfield's chat bubble. It is a classic script, so that any way of adding a tag will do, and it adds no global.
(async () => {
  "use strict";

  /** @typedef {{ name: string, greeting: string, color: string, styles: string, max_characters: number }} Look */
  /** @typedef {{ turn: number, question: string, answer: string, state: "writing" | "done" | "failed" | "unavailable" }} Turn */

  const english = {
    open: "Open the chat", close: "Close the chat", restart: "New conversation", send: "Send", message: "Message", conversation: "Conversation",
    placeholder: "Write a message…", greeting: "Hello! How can I help?", note: "An AI writes these answers, and can be wrong.",
    you: "You:", writing: "Writing an answer…", failed: "The answer could not be finished. Please try again.",
    unavailable: "The chat is not available right now.", offline: "There is no connection. Please try again.",
    too_fast: "You have sent many messages. Try again %s.", busy: "The chat is busy. Try again %s.", too_long: "This message is too long.",
    answering: "Please wait for the answer.", conversation_full: "This conversation is full. Please begin a new one.",
    no_conversation: "That conversation has ended. Send your message again to begin a new one.",
  };
  /** @type {Record<string, typeof english>} */
  const languages = {
    en: english,
    pl: {
      open: "Otwórz czat", close: "Zamknij czat", restart: "Nowa rozmowa", send: "Wyślij", message: "Wiadomość", conversation: "Rozmowa",
      placeholder: "Napisz wiadomość…", greeting: "Cześć! W czym mogę pomóc?", note: "Odpowiedzi pisze AI i mogą zawierać błędy.",
      you: "Ty:", writing: "Trwa pisanie odpowiedzi…", failed: "Nie udało się dokończyć odpowiedzi. Spróbuj ponownie.",
      unavailable: "Czat jest teraz niedostępny.", offline: "Brak połączenia. Spróbuj ponownie.",
      too_fast: "Wysłano wiele wiadomości. Spróbuj ponownie %s.", busy: "Czat jest zajęty. Spróbuj ponownie %s.", too_long: "Ta wiadomość jest za długa.",
      answering: "Poczekaj na odpowiedź.", conversation_full: "Ta rozmowa jest już pełna. Zacznij nową.",
      no_conversation: "Tamta rozmowa się zakończyła. Wyślij wiadomość ponownie, aby zacząć nową.",
    },
    de: {
      open: "Chat öffnen", close: "Chat schließen", restart: "Neue Unterhaltung", send: "Senden", message: "Nachricht", conversation: "Unterhaltung",
      placeholder: "Nachricht schreiben…", greeting: "Hallo! Wie kann ich helfen?", note: "Die Antworten schreibt eine KI. Sie kann sich irren.",
      you: "Sie:", writing: "Die Antwort wird geschrieben…", failed: "Die Antwort konnte nicht beendet werden. Bitte versuchen Sie es erneut.",
      unavailable: "Der Chat ist gerade nicht verfügbar.", offline: "Keine Verbindung. Bitte versuchen Sie es erneut.",
      too_fast: "Sie haben viele Nachrichten gesendet. Versuchen Sie es %s erneut.", busy: "Der Chat ist ausgelastet. Versuchen Sie es %s erneut.",
      too_long: "Diese Nachricht ist zu lang.", answering: "Bitte warten Sie auf die Antwort.",
      conversation_full: "Diese Unterhaltung ist voll. Bitte beginnen Sie eine neue.",
      no_conversation: "Die Unterhaltung ist beendet. Senden Sie Ihre Nachricht erneut, um eine neue zu beginnen.",
    },
  };
  const icons = { chat: "M7 4h10a4 4 0 0 1 4 4v5a4 4 0 0 1-4 4h-6l-4 4v-4a4 4 0 0 1-4-4V8a4 4 0 0 1 4-4z", close: "M6 6l12 12M18 6L6 18", restart: "M12 5v14M5 12h14", send: "M12 19V5M6 11l6-6 6 6" };
  const longestPauseMs = 15_000;

  const tag = document.currentScript;
  if (!(tag instanceof HTMLScriptElement)) return;
  const base = new URL(".", tag.src).href;
  const preferred = [tag.lang, document.documentElement.lang, ...navigator.languages].map((code) => code.split("-")[0].toLowerCase());
  const language = preferred.find((code) => Object.hasOwn(languages, code)) ?? "en";
  const words = languages[language];

  // Talking to Jackfield.

  class Refusal extends Error {
    /** @param {{ code?: string, retry_after?: number }} reply */
    constructor({ code = "unavailable", retry_after = 0 }) {
      super(code);
      this.seconds = retry_after;
    }
  }

  /** @param {string} path @param {object} body @param {AbortSignal} [signal] */
  async function post(path, body, signal) {
    const response = await fetch(base + path, { method: "POST", body: JSON.stringify(body), credentials: "omit", signal });
    if (!response.ok) throw new Refusal(await response.json().catch(() => ({})));
    return response;
  }

  /** @param {Response} response @returns {AsyncGenerator<Turn>} */
  async function* turnsIn({ body }) {
    const reader = /** @type {NonNullable<typeof body>} */ (body).pipeThrough(new TextDecoderStream()).getReader();
    for (let rest = "", chunk; !(chunk = await reader.read()).done; ) {
      const events = (rest + chunk.value).split("\n\n");
      rest = events.pop() ?? "";
      for (const event of events) if (event.startsWith("data: ")) yield JSON.parse(event.slice("data: ".length));
    }
  }

  /** @param {unknown} error */
  function explain(error) {
    if (!(error instanceof Refusal)) return words.offline;
    const clock = new Intl.RelativeTimeFormat(language);
    const when = error.seconds < 60 ? clock.format(error.seconds, "second") : clock.format(Math.ceil(error.seconds / 60), "minute");
    return (/** @type {Record<string, string>} */ (words)[error.message] ?? words.unavailable).replace("%s", when);
  }

  /** A value that outlives the page, or else lasts as long as it, where the browser forbids storage. @param {"localStorage" | "sessionStorage"} storage */
  function kept(storage) {
    const key = `jackfield ${base}`;
    let value = "";
    try {
      value = window[storage].getItem(key) ?? "";
    } catch {}
    return {
      get: () => value,
      /** @param {string} next */
      set(next) {
        value = next;
        try {
          if (next) window[storage].setItem(key, next);
          else window[storage].removeItem(key);
        } catch {}
      },
    };
  }

  /** @type {Look} */
  let look;
  try {
    look = await (await post("look", {})).json();
  } catch {
    console.warn(`Jackfield shows no chat here: the widget is switched off or out of reach, or ${location.origin} is not among its origins.`);
    return;
  }
  const [token, wasOpen] = [kept("localStorage"), kept("sessionStorage")];

  // The elements.

  /**
   * @template {keyof HTMLElementTagNameMap} Name
   * @param {Name} name @param {Record<string, string>} attributes @param {(Node | string)[]} children
   */
  function element(name, attributes, ...children) {
    const made = document.createElement(name);
    for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
    made.append(...children);
    return made;
  }

  /** @param {string} kind @param {string} label @param {keyof typeof icons} icon */
  function button(kind, label, icon) {
    const [svg, path] = ["svg", "path"].map((name) => document.createElementNS("http://www.w3.org/2000/svg", name));
    svg.setAttribute("viewBox", "0 0 24 24");
    svg.setAttribute("aria-hidden", "true");
    svg.appendChild(path).setAttribute("d", icons[icon]);
    return element("button", { class: kind, type: "button", "aria-label": label, title: label }, svg);
  }

  /** Black or white, whichever WCAG's formula finds the more legible on a colour. @param {string} color */
  function inkOn(color) {
    const [red, green, blue] = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16) / 255).map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179 ? "#000" : "#fff";
  }

  const launcher = button("launcher", words.open, "chat");
  const [restarter, closer, sender] = [button("quiet", words.restart, "restart"), button("quiet", words.close, "close"), button("send", words.send, "send")];
  const turns = element("div", { class: "turns" });
  const greeting = element("p", { class: "answer", dir: "auto" }, look.greeting || words.greeting);
  const scroller = element("div", { class: "scroller", role: "region", tabindex: "0", "aria-label": words.conversation }, greeting, turns);
  // A screen reader gets each answer once, whole, and not at every word.
  const announcer = element("p", { class: "unseen", role: "status" });
  const problem = element("p", { class: "problem", role: "alert" });
  const input = element("textarea", { rows: "1", dir: "auto", enterkeyhint: "send", placeholder: words.placeholder, "aria-label": words.message });
  const panel = element(
    "dialog", { "aria-label": look.name },
    element("div", { class: "top" }, element("h2", { dir: "auto" }, look.name), restarter, closer),
    scroller, announcer, problem, element("div", { class: "composer" }, input, sender), element("p", { class: "note" }, words.note),
  );
  const host = element(/** @type {"div"} */ ("jackfield-chat"), { lang: language });
  const root = host.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet(); // Unlike a style element, it needs nothing of the page's content security policy.
  sheet.replaceSync(`${look.styles} .launcher, dialog { --accent: ${look.color}; --ink: ${inkOn(look.color)}; }`);
  root.adoptedStyleSheets = [sheet];
  root.append(launcher, panel);

  // The conversation.

  /** @type {Turn[]} */
  const shown = [];
  let following = new AbortController();
  let [isSending, isLoaded] = [false, false];
  const isWriting = () => shown.at(-1)?.state === "writing";

  function refreshControls() {
    sender.setAttribute("aria-disabled", String(isSending || isWriting() || !input.value.trim()));
    restarter.hidden = !token.get();
    input.style.height = "auto";
    input.style.height = `${input.scrollHeight}px`;
  }

  /** @param {Turn} turn */
  function show(turn) {
    const isAtEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 48;
    const answer = element("div", { class: "answer", dir: "auto" });
    answer.innerHTML = turn.answer; // Jackfield has made it inert.
    const drawn = element("div", { class: "turn" }, element("p", { class: "question", dir: "auto" }, element("span", { class: "unseen" }, `${words.you} `), turn.question));
    if (turn.answer) drawn.append(answer);
    else if (turn.state === "writing") drawn.append(element("p", { class: "answer dots", role: "img", "aria-label": words.writing }, ...[1, 2, 3].map(() => element("i", {}))));
    const ending = turn.state === "failed" || turn.state === "unavailable" ? words[turn.state] : "";
    if (ending) drawn.append(element("p", { class: "ending" }, ending));
    if (shown[turn.turn]?.state === "writing" && turn.state !== "writing") announcer.textContent = `${answer.textContent} ${ending}`;

    shown[turn.turn] = turn;
    if (turns.children[turn.turn]) turns.children[turn.turn].replaceWith(drawn);
    else turns.append(drawn);
    if (isAtEnd) scroller.scrollTop = scroller.scrollHeight;
    refreshControls();
  }

  function forget() {
    following.abort();
    token.set("");
    shown.length = 0;
    for (const emptied of [turns, problem, announcer]) emptied.replaceChildren();
    refreshControls();
  }

  /** Shows the turns that the page lacks as they are written, and asks again if the stream breaks. */
  async function follow() {
    following.abort();
    const { signal } = (following = new AbortController());
    for (let pauseMs = 500; !signal.aborted; pauseMs = Math.min(2 * pauseMs, longestPauseMs)) {
      try {
        const response = await post("turns", { token: token.get(), from: shown.length - Number(isWriting()) }, signal);
        if (problem.textContent === words.offline) problem.replaceChildren();
        for await (const turn of turnsIn(response)) if (!signal.aborted) show(turn);
        if (!isWriting()) return;
      } catch (error) {
        if (signal.aborted) return;
        if (error instanceof Refusal && error.message === "no_conversation") return forget();
        problem.textContent = explain(error);
        if (error instanceof Refusal && error.message === "no_widget") return;
      }
      await new Promise((resolve) => setTimeout(resolve, pauseMs));
    }
  }

  /** What was typed stays in the box until Jackfield has taken it. */
  async function send() {
    const typed = input.value;
    if (sender.getAttribute("aria-disabled") === "true") return;
    isSending = true;
    problem.replaceChildren();
    refreshControls();
    try {
      if ([...typed.trim()].length > look.max_characters) throw new Refusal({ code: "too_long" });
      /** @type {{ token: string, turn: number }} */
      const receipt = await (await post("messages", { token: token.get(), text: typed })).json();
      token.set(receipt.token);
      if (input.value.startsWith(typed)) input.value = input.value.slice(typed.length);
      // Another tab may have added turns, which then come first.
      if (receipt.turn === shown.length) show({ turn: receipt.turn, question: typed.trim(), answer: "", state: "writing" });
      scroller.scrollTop = scroller.scrollHeight;
      void follow();
    } catch (error) {
      if (error instanceof Refusal && error.message === "no_conversation") forget();
      problem.textContent = explain(error);
    }
    isSending = false;
    refreshControls();
  }

  // Opening and closing. On a phone the panel covers the page, so it is modal there.

  const phone = matchMedia("(max-width: 480px), (max-height: 480px)");

  /** A phone's keyboard covers the page without making it shorter. */
  function fitKeyboard() {
    const visible = visualViewport?.scale === 1 ? visualViewport : null;
    panel.style.setProperty("--top", `${visible?.offsetTop ?? 0}px`);
    panel.style.setProperty("--height", visible ? `${visible.height}px` : "100dvh");
  }

  /** @param {boolean} isAsked It is false when the chat was left open on the page before, and must not take this one's focus. */
  function open(isAsked) {
    if (!isAsked) panel.open = true;
    else if (phone.matches) panel.showModal();
    else panel.show();
    launcher.hidden = true;
    wasOpen.set("open");
    fitKeyboard();
    refreshControls();
    if (isAsked) input.focus();
    if (!isLoaded && token.get()) void follow();
    isLoaded = true;
  }

  panel.addEventListener("close", () => {
    launcher.hidden = false;
    launcher.focus();
    wasOpen.set("");
  });
  launcher.addEventListener("click", () => open(true));
  closer.addEventListener("click", () => panel.close());
  restarter.addEventListener("click", () => {
    forget();
    input.focus();
  });
  sender.addEventListener("click", () => {
    input.focus();
    void send();
  });
  input.addEventListener("input", refreshControls);
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    void send();
  });
  panel.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && !event.isComposing) panel.close();
  });
  // The page's shortcuts cannot tell that someone is typing in here.
  for (const type of ["keydown", "keypress", "keyup"]) panel.addEventListener(type, (event) => event.stopPropagation());
  for (const type of ["resize", "scroll"]) visualViewport?.addEventListener(type, () => panel.open && fitKeyboard());

  if (document.readyState === "loading") await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
  host.dataset.widget = base;
  if ([...document.querySelectorAll("jackfield-chat")].some((other) => other.getAttribute("data-widget") === base)) return; // The tag is on the page twice.
  document.body.append(host);
  if (wasOpen.get() && !phone.matches) open(false);
})();
