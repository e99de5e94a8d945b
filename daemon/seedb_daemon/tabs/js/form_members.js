// A form's fields hide the form's own members: with <input name="parentNode">, `form.parentNode` is that input.
// So the build turns `x.parentNode` into `x.$$parentNode` for each name below, and this file defines those
// aliases. On a DOM node an alias is the real member. On any other object it stands for the plain name.
// Destructuring and `x[name]` are not rewritten, and an object with no prototype has no aliases.

const FORM_MEMBERS = `action addEventListener assignedSlot attributes blur checkValidity checkVisibility
childElementCount childNodes children classList className clientHeight clientWidth cloneNode closest
compareDocumentPosition contains dataset dispatchEvent draggable elements firstChild firstElementChild focus
getAnimations getAttribute getBoundingClientRect getClientRects getRootNode hasAttribute hidden id inert
innerHTML innerText isConnected isContentEditable lastChild lastElementChild localName matches method
nextElementSibling nextSibling nodeName nodeType noValidate offsetHeight offsetWidth outerHTML ownerDocument
parentElement parentNode previousElementSibling previousSibling querySelector querySelectorAll role
scrollHeight scrollIntoView scrollLeft scrollTop scrollWidth shadowRoot style tabIndex tagName textContent
title`;

for (const name of FORM_MEMBERS.split(/\s/)) {
  Object.defineProperty(Object.prototype, `$$${name}`, {
    get() {
      return this[name];
    },
    set(value) {
      this[name] = value;
    },
  });
  for (const { prototype } of [EventTarget, Node, Element, HTMLElement, HTMLFormElement]) {
    const member = Object.getOwnPropertyDescriptor(prototype, name);
    if (member) Object.defineProperty(prototype, `$$${name}`, member);
  }
}
