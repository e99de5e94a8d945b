// Mounts a case in Angular or Svelte. Each gives a function that returns the bound value.
import { CITIES, COLOURS } from "../page.jsx";

const root = document.getElementById("root");

/** `imported` runs once the compiler is there, and gives { imports, providers? }. The template binds `value`. */
export async function angular(initial, template, imported, data = {}) {
  await import("@angular/compiler");
  const { Component } = await import("@angular/core");
  const { FormsModule } = await import("@angular/forms");
  const { bootstrapApplication } = await import("@angular/platform-browser");
  const { imports, providers = [] } = await imported();
  class App {
    constructor() {
      Object.assign(this, { value: initial, CITIES, COLOURS, ...data });
    }
  }
  Component({ selector: "#root", template, imports: [FormsModule, ...imports] })(App);
  const app = await bootstrapApplication(App, { providers });
  return () => app.components[0].instance.value;
}

/** The property `name` is bound, as by `bind:`. */
export async function svelte(Widget, name, initial, props = {}) {
  const { mount } = await import("svelte");
  const { fromStore, writable } = await import("svelte/store");
  const held = fromStore(writable(initial));
  const set = (value) => {
    held.current = value;
  };
  Object.defineProperty(props, name, { enumerable: true, get: () => held.current, set });
  mount(Widget, { target: root, props });
  return () => held.current;
}
