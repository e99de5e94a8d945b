// File fields.

import { elementInfo } from "./describe.js";
import { queryDeep } from "./dom.js";
import { elementOf } from "./identity.js";
import { roleOf } from "./roles.js";
import { pause } from "./wait.js";

/**
 * The file input that the element is, labels or contains, and whether the element looks clickable.
 * @param {number} id
 */
export function uploadTarget(id) {
  const element = elementOf(id);
  const own = element.closest("label")?.control ?? element;
  const inputs = own.matches("input[type=file]") ? [own] : queryDeep("input[type=file]", element);
  return {
    input: inputs.length === 1 ? elementInfo(inputs[0]) : null,
    // A drop zone may take what its hidden field does not.
    isZone: inputs[0] !== own,
    takesFolder: Boolean(inputs[0]?.hasAttribute("webkitdirectory")),
    clicks:
      /^(button|link|menuitem)$/.test(roleOf(element)) || getComputedStyle(element).cursor === "pointer",
    refuses: own.matches("input:not([type=file], [type=button]), select, [type=submit]"),
  };
}

/** @param {number} id */
export function fileInputInfo(id) {
  const field = elementOf(id);
  return { disabled: field.matches(":disabled"), multiple: field.hasAttribute("multiple") };
}

/** @param {HTMLInputElement} field */
export function fileRules(field) {
  return { accept: field.accept, takesFolder: field.webkitdirectory };
}

/** The name of the folder that the field holds once Chrome has read it, or false after `limit` ms.
 * @param {HTMLInputElement} field @param {number} limit */
export function waitForFolder(field, limit) {
  return new Promise((resolve) => {
    const tell = () => resolve(field.files?.[0]?.webkitRelativePath.split("/")[0] ?? "");
    // "cancel" comes if Chrome refuses, or if the field holds these files already.
    for (const type of ["input", "cancel"]) field.addEventListener(type, tell, { once: true, capture: true });
    pause(limit).then(resolve);
  });
}

/** Gives a file field files that came as data, for a browser that cannot read them from a disk.
 * @param {HTMLInputElement} field @param {{name: string, type: string, base64: string}[]} files */
export function setFiles(field, files) {
  const transfer = new DataTransfer();
  for (const { name, type, base64 } of files) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
    transfer.items.add(new File([bytes], name, { type }));
  }
  field.files = transfer.files;
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}
