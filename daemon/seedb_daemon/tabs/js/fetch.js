import { commandError } from "./errors.js";

/** @type {Map<string, AbortController>} */
const pendingFetches = new Map();

/**
 * One request with the page's cookies. Bodies travel as base64; null means that the browser refused or failed.
 * @param {string} url
 * @param {string} method
 * @param {Record<string, string>} headers
 * @param {string} body
 * @param {number} limit The most bytes to accept.
 * @param {boolean} blank True if this is a blank document on the site's origin.
 */
export async function fetchFromPage(url, method, headers, body, limit, blank) {
  const controller = new AbortController();
  let request;
  try {
    request = new Request(url, {
      method,
      headers,
      body: body ? Uint8Array.from(atob(body), (byte) => byte.charCodeAt(0)) : null,
      credentials: "include",
      cache: "no-store",
      signal: controller.signal,
      ...(blank ? { referrer: "/" } : {}),
    });
  } catch (fault) {
    throw commandError(
      "BAD_VALUE",
      String(fault).replace(/.*'Request': /, ""),
      "check the method and headers",
    );
  }
  pendingFetches.set(url, controller);
  try {
    const response = await fetch(request);
    const pieces = [];
    let size = 0;
    for (const reader = response.body?.getReader(); reader; ) {
      const { value } = await reader.read();
      if (!value) break;
      size += value.length;
      if (size > limit) return { tooLarge: true };
      pieces.push(value);
    }
    return {
      url: response.url,
      status: response.status,
      redirected: response.redirected,
      headers: Object.fromEntries(response.headers),
      content: await blobAsBase64(new Blob(pieces)),
    };
  } catch {
    return null;
  } finally {
    pendingFetches.delete(url);
    controller.abort();
  }
}

/** @param {string} url */
export function abortFetch(url) {
  pendingFetches.get(url)?.abort();
}

/** @param {Blob} blob */
function blobAsBase64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1] ?? "");
    reader.onerror = reject;
    reader.readAsDataURL(blob);
  });
}
