/** Talking to the server. A refusal becomes an Error that says why. */

import { forThePage, invalidValue } from "./cures.js";
import { h } from "./dom.js";
import { notify } from "./feedback.js";
import { pairs, withQuery } from "./navigation.js";
import { forgetTold, wasTold, withTold } from "./seen.js";

/** @import { Fields } from "./navigation.js" */
/** @import { Seen } from "./seen.js" */

export class Refusal extends Error {
  /** @param {number} status @param {string} detail */
  constructor(status, detail) {
    super(status === 422 ? invalidValue(detail) : forThePage(detail));
    this.status = status;
  }
}

/** For `catch`: what does not exist becomes nothing. @param {unknown} error */
export function unlessMissing(error) {
  if (error instanceof Refusal && error.status === 404) return undefined;
  throw error;
}

/** @param {Fields} fields */
export function form(fields) {
  const data = new FormData();
  for (const { name, value } of pairs(fields))
    data.append(name, value instanceof Blob ? value : String(value));
  return data;
}

/** @param {string} path @param {Fields} query */
export const url = (path, query = {}) => withQuery(`/api${path}`, query);

/**
 * @param {string} method
 * @param {string} address
 * @param {FormData | object} [body]
 * @param {AbortSignal} [signal]
 */
export async function send(method, address, body, signal) {
  const isJson = body && !(body instanceof FormData);
  const headers = {
    "Facefolio-By": encodeURIComponent(localStorage.getItem("decider") ?? ""),
    ...(isJson && { "Content-Type": "application/json" }),
  };
  const seen = isJson && "seen" in body ? withTold(/** @type {Seen[]} */ (body.seen)) : undefined;
  const content = isJson ? JSON.stringify({ ...body, seen }) : body;
  const response = await fetch(address, { method, signal, headers, body: content }).catch((error) => {
    const orFile = body instanceof FormData ? " If so, the file can no longer be read: give it again." : "";
    throw signal?.aborted ? error : new Error(`facefolio does not answer. Is it still running?${orFile}`);
  });
  const warning = response.headers.get("Facefolio-Notice");
  if (warning) notify(forThePage(decodeURIComponent(warning)), { lasting: true });
  if (response.ok && seen?.length) forgetTold();
  if (response.ok) return response;
  const { detail, now } = await response
    .json()
    .catch(() => ({ detail: `The server answered ${response.status}.` }));
  if (now) wasTold(now);
  throw new Refusal(response.status, now ? `${detail} To go ahead all the same, do it again.` : detail);
}

/** @param {string} path @param {Fields} [query] @param {AbortSignal} [signal] */
export const get = async (path, query, signal) =>
  (await send("GET", url(path, query), undefined, signal)).json();

/** @param {string} path @param {FormData | object} [body] @param {AbortSignal} [signal] */
export const post = async (path, body, signal) => (await send("POST", url(path), body, signal)).json();

/** @param {string} path @param {Fields} [query] @param {object} [body] */
export const remove = async (path, query, body) => (await send("DELETE", url(path, query), body)).json();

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
