/**
 * Sets these localStorage items, and returns all of its items.
 * @param {[string, string][]} items
 */
export function mergeLocalStorage(items) {
  for (const [name, value] of items) localStorage.setItem(name, value);
  const names = Array.from({ length: localStorage.length }, (_, index) => localStorage.key(index) ?? "");
  return names.map((name) => [name, localStorage.getItem(name)]);
}
