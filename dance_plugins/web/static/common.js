export const byId = (id) => document.getElementById(id);
export const percent = (share) => (share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);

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
  byId(id).textContent = message.charAt(0).toUpperCase() + message.slice(1);
  byId(id).classList.toggle("error", isError);
}

export async function post(route, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`api/${route}`, { method: "POST", headers, body: JSON.stringify(body) })
    .catch(() => { throw new Error("The server does not answer. Is `dance serve` still running?"); });
  const answer = await response.json().catch(() => ({ detail: `the server failed (${response.status})` }));
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}
