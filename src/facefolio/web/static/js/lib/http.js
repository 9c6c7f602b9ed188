/** Talking to the server. A refusal becomes an Error with the server's own words. */

import { h } from "./dom.js";
import { notify } from "./feedback.js";

/** @typedef {string | number | boolean | Blob | null | undefined} Value */
/** @typedef {Record<string, Value | Value[]>} Fields */

/** A list repeats its name, and what is empty is left out. @param {Fields} fields */
function pairs(fields) {
  return Object.entries(fields).flatMap(([name, values]) =>
    [values].flat().flatMap((value) => (value == null || value === "" ? [] : [{ name, value }])),
  );
}

/** @param {Fields} fields */
export function form(fields) {
  const data = new FormData();
  for (const { name, value } of pairs(fields))
    data.append(name, value instanceof Blob ? value : String(value));
  return data;
}

/** @param {string} path @param {Fields} query */
export function url(path, query = {}) {
  return `/api${path}?${new URLSearchParams(pairs(query).map(({ name, value }) => [name, String(value)]))}`;
}

/**
 * @param {string} method
 * @param {string} address
 * @param {FormData | object} [body]
 * @param {AbortSignal} [signal]
 */
export async function send(method, address, body, signal) {
  const content =
    body instanceof FormData
      ? { body }
      : body && { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } };
  const response = await fetch(address, { method, signal, ...content }).catch((error) => {
    throw signal?.aborted ? error : new Error("facefolio does not answer. Is it still running?");
  });
  const warning = response.headers.get("Facefolio-Notice");
  if (warning) notify(decodeURIComponent(warning), { lasting: true });
  if (response.ok) return response;
  const { detail } = await response
    .json()
    .catch(() => ({ detail: `The server answered ${response.status}.` }));
  throw new Error(detail);
}

/** @param {string} path @param {Fields} [query] @param {AbortSignal} [signal] */
export const get = async (path, query, signal) =>
  (await send("GET", url(path, query), undefined, signal)).json();

/** @param {string} method */
const sender =
  (method) =>
  /** @param {string} path @param {FormData | object} [body] @param {AbortSignal} [signal] */
  async (path, body, signal) =>
    (await send(method, url(path), body, signal)).json();

export const post = sender("POST");
export const patch = sender("PATCH");
export const remove = sender("DELETE");

/**
 * Save an answer as a file, under the name that the server gave it.
 * @param {string} path
 * @param {FormData | object} [body]
 */
export async function download(path, body) {
  const response = await send("POST", url(path), body);
  const name = response.headers.get("Content-Disposition")?.match(/filename="(.+)"/)?.[1];
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
