/** Names this document for as long as it lives, so that a ref never reaches into the next one. */
export const documentId = crypto.getRandomValues(new Uint32Array(2)).join("-");

/**
 * An exception that the daemon reports as an error with this code.
 * @param {string} code
 * @param {string} message
 * @param {string} hint
 */
export function refusal(code, message, hint) {
  return new Error([code, message, hint, ""].join("\x1f"));
}
