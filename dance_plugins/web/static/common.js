export const byId = (id) => document.getElementById(id);
export const percent = (share) => (share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);
export const capitalize = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const ruleTitle = (rule) => capitalize(rule.replaceAll("-", " "));
export const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

// Children that are strings become text nodes, so an essay's markup is never read as HTML.
export function element(tag, attributes, ...children) {
  const node = ["svg", "path", "text"].includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

export function say(id, message, isError = false) {
  byId(id).textContent = capitalize(message);
  byId(id).classList.toggle("error", isError);
}

const BASE_MILLISECONDS = 30_000;
const MILLISECONDS_A_CHARACTER = 10;

// The answer, or an error whose message is for the user. `signal` calls the request off.
export async function post(route, body, { signal, as = "json", characters = 0 } = {}) {
  const limit = AbortSignal.timeout(BASE_MILLISECONDS + MILLISECONDS_A_CHARACTER * characters);
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  let response, answer;
  try {
    response = await fetch(`api/${route}`, { ...request, signal: AbortSignal.any([limit, signal ?? limit]) });
    answer = await (response.ok ? response[as]() : response.json().catch(() => ({})));
  } catch {
    if (limit.aborted) throw new Error("The server took too long. Try again, or with a shorter text.");
    throw new Error("The server does not answer. Is `dance serve` still running?");
  }
  if (!response.ok) throw new Error(answer.detail ?? `the server failed (${response.status})`);
  return answer;
}

// A problem stays on view, whatever else happens, until the user closes it.
export function report(problem) {
  const list = byId("problems").firstChild;
  if (![...list.children].some((item) => item.textContent === problem)) list.append(element("li", {}, problem));
  byId("problems").hidden = false;
}

export function closeProblems() {
  byId("problems").firstChild.replaceChildren();
  byId("problems").hidden = true;
}

// Small settings of this tab. The page works without them if the browser refuses to store them.
export function keep(name, value) {
  try {
    if (value === null) sessionStorage.removeItem(name);
    else sessionStorage.setItem(name, JSON.stringify(value));
  } catch {}
}

export function kept(name) {
  try {
    return JSON.parse(sessionStorage.getItem(name));
  } catch {
    return null;
  }
}
