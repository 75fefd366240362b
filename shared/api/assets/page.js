// Sends forms in the background, and gives each reply an address that is safe to load again.
// The coach's answers are private and have no such address, so this tab keeps them.

const ANSWER = "feedzone-answer-";
const NEWEST = "feedzone-newest";
const UNKNOWN = "If you were changing something, look at Recent changes before you try again.";

const main = () => /** @type {HTMLElement} */ (document.querySelector("main"));

/** @param {string} id */
const box = (id) => /** @type {HTMLTextAreaElement | null} */ (document.getElementById(id));

/**
 * Makes relative addresses whole, so that they outlast a change of the page's own.
 * @param {ParentNode} part
 * @param {string} base
 */
function resolveAddresses(part, base) {
  for (const name of ["href", "src", "action", "data-home"]) {
    for (const element of part.querySelectorAll(`[${name}]:not(script, [rel=stylesheet])`)) {
      element.setAttribute(name, new URL(element.getAttribute(name) ?? "", base).href);
    }
  }
}

/** @param {string} html */
const parse = (html) => new DOMParser().parseFromString(html, "text/html");

/** @param {HTMLElement} content */
function show(content) {
  main().replaceWith(content);
  const title = content.querySelector("h1");
  document.title = `${title?.textContent} · feedzone`;
  title?.focus();
  scrollTo(0, 0);
}

/**
 * A browser may refuse its storage. A reload then shows the empty box.
 * @template T
 * @param {(storage: Storage) => T} use
 */
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

/**
 * Only leaving today's page adds to the history, so Back leads there and not to a spent preview.
 * @param {HTMLElement} content
 */
function enter(content) {
  const { home, address } = content.dataset;
  const answer = address === "say" ? String(Date.now()) : undefined;
  withStorage((storage) => {
    storage.setItem(NEWEST, answer ?? "");
    if (answer) storage.setItem(ANSWER + answer, content.outerHTML);
  });
  const leavesToday = main().dataset.address === "" && address !== "";
  history[leavesToday ? "pushState" : "replaceState"]({ answer }, "", `${home}${address}`);
  show(content);
}

function restoreAnswer() {
  const answer = history.state?.answer;
  const html = answer && withStorage((storage) => storage.getItem(ANSWER + answer));
  const content = html && parse(html).querySelector("main");
  if (!content) return;
  // "No" and "Undo" mean the newest answer.
  if (withStorage((storage) => storage.getItem(NEWEST)) !== answer) {
    content.querySelector(".replies")?.remove();
  }
  show(content);
}

/**
 * @param {HTMLFormElement} form
 * @param {string} text
 */
function complain(form, text) {
  const alert = Object.assign(document.createElement("p"), { className: "alert", role: "alert" });
  alert.textContent = text;
  form.append(alert);
  alert.scrollIntoView({ block: "nearest" });
}

/**
 * @param {HTMLFormElement} form
 * @param {URLSearchParams} body
 */
async function send(form, body) {
  const headers = { accept: "text/html" };
  const reply = await fetch(form.action, { method: "POST", body, headers, redirect: "manual" });
  // The device was signed in or out.
  if (reply.type === "opaqueredirect") return location.reload();
  const page = parse(await reply.text());
  resolveAddresses(page, reply.url);
  const content = page.querySelector("main");
  if (content?.dataset.home && !("stays" in form.dataset)) return enter(content);
  const cause = content?.querySelector(".alert");
  const remedy = content?.querySelector(".alert + p")?.textContent ?? "";
  // Anything else is a page of some proxy on the way.
  const foreign = `feedzone did not answer (HTTP ${reply.status}). Wait a minute. ${UNKNOWN}`;
  complain(form, cause ? `${cause.textContent} ${remedy}` : foreign);
}

let isSending = false;

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (isSending) return;
  const form = /** @type {HTMLFormElement} */ (event.target);
  const button = /** @type {HTMLButtonElement} */ (event.submitter ?? form.querySelector("button"));
  const body = new URLSearchParams();
  for (const [name, value] of new FormData(form)) body.append(name, String(value));
  if (button.name) body.append(button.name, button.value);
  const label = button.textContent;
  form.querySelector(".alert")?.remove();
  Object.assign(button, { disabled: true, textContent: "Working…" });
  isSending = true;
  try {
    await send(form, body);
  } catch {
    complain(form, `feedzone cannot be reached. Check your connection. ${UNKNOWN}`);
  }
  isSending = false;
  Object.assign(button, { disabled: false, textContent: label });
});

document.addEventListener("keydown", (event) => {
  const words = box("words");
  if (event.target === words && event.key === "Enter" && !event.shiftKey && !event.isComposing) {
    event.preventDefault();
    words?.form?.requestSubmit();
  }
});

document.addEventListener("click", async (event) => {
  const [prompt, status] = [box("prompt"), document.getElementById("copied")];
  if (event.target !== document.getElementById("copy") || !prompt || !status) return;
  // A new address each time, so that no chat answers from an old copy.
  prompt.value = prompt.value.replace(/\/at\/\d+\//, `/at/${Math.floor(Date.now() / 1000)}/`);
  let copied = true;
  try {
    await navigator.clipboard.writeText(prompt.value);
  } catch {
    // Browsers keep the clipboard from pages that are neither https nor on this machine.
    prompt.select();
    copied = document.execCommand("copy");
  }
  status.textContent = copied
    ? "Copied. Paste it into your chat."
    : "Copy the selected text, and paste it into your chat.";
});

/** A chat's link has a request or words in its fragment. Words wait for the athlete to send them. */
function followLink() {
  const { address } = main().dataset;
  const field = address === "propose" ? box("request") : address === "say" ? box("words") : null;
  if (!location.hash || !field?.form) return;
  try {
    const bytes = atob(location.hash.slice(1).replaceAll("-", "+").replaceAll("_", "/"));
    const decoder = new TextDecoder("utf-8", { fatal: true });
    field.value = decoder.decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
  } catch {
    return complain(field.form, "This link is damaged. Ask your chat for the text, and paste it.");
  }
  if (address === "propose") return field.form.requestSubmit();
  field.rows = Math.min(field.value.split("\n").length + 1, 12);
  const mark = { type: "hidden", name: "relayed", value: "on" };
  field.form.append(Object.assign(document.createElement("input"), mark));
}

addEventListener("popstate", () => location.reload());
addEventListener("pageshow", (event) => event.persisted && location.reload());

// An app on the home screen has no reload button, and may stay open for days.
let hiddenAt = Date.now();
document.addEventListener("visibilitychange", () => {
  if (document.hidden) {
    hiddenAt = Date.now();
  } else if (Date.now() - hiddenAt > 10 * 60 * 1000 && main().dataset.address === "") {
    if (!isSending && !box("words")?.value && navigator.onLine) location.reload();
  }
});

resolveAddresses(document, location.href);
if ("signedIn" in main().dataset) {
  restoreAnswer();
} else if (main().dataset.home) {
  withStorage((storage) => {
    for (const key of Object.keys(storage)) if (key.startsWith(ANSWER)) storage.removeItem(key);
  });
}
followLink();
