import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { Button } from "./basics.jsx";

/**
 * A modal dialog that is open while it is rendered.
 * @param {{title: string, onClose: () => void, children: import("preact").ComponentChildren}} props
 */
export function Dialog({ title, onClose, children }) {
  const id = useId();
  const element = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => {
    const [dialog, opener] = [element.current, document.activeElement];
    dialog?.showModal();
    return () => {
      dialog?.close();
      if (opener instanceof HTMLElement) opener.focus();
    };
  }, []);
  return (
    <dialog ref={element} aria-labelledby={id} onCancel={onClose}>
      <h2 id={id}>{title}</h2>
      {children}
    </dialog>
  );
}

/**
 * Asks before something that cannot be undone. The focus starts on Cancel.
 * @param {{title: string, text: string, verb: string, onConfirm: () => unknown, onClose: () => void}} props
 */
export function Confirm({ title, text, verb, onConfirm, onClose }) {
  function confirm() {
    onClose();
    onConfirm();
  }
  return (
    <Dialog title={title} onClose={onClose}>
      <p>{text}</p>
      <div class="answers">
        <Button onClick={onClose}>Cancel</Button>
        <Button kind="danger" onClick={confirm}>
          {verb}
        </Button>
      </div>
    </Dialog>
  );
}
