// The address's fragment, such as #/live/t5, names the screen and what it shows.

import { Shared } from "./shared.js";

function parts() {
  try {
    return location.hash.split("/").slice(1).map(decodeURIComponent);
  } catch {
    return [];
  }
}

export const route = new Shared(parts());
addEventListener("hashchange", () => route.set(parts()));

/** @param {string[]} path */
export const href = (...path) => `#/${path.map(encodeURIComponent).join("/")}`;

/** @param {string[]} path */
export const go = (...path) => location.assign(href(...path));
