/** A random id for this document, so that a ref never resolves in the next one. */
export const documentId = crypto.getRandomValues(new Uint32Array(2)).join("-");

/**
 * An exception that the daemon reports as an error with this code.
 * @param {string} code
 * @param {string} message
 * @param {string} hint
 */
export function commandError(code, message, hint) {
  return new Error([code, message, hint, ""].join("\x1f"));
}
