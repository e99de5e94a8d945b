// Mounts a case in Angular, AngularJS, Svelte or Vue 2. Each gives a function that returns the bound value.
import { CITIES, COLOURS, load } from "../page.jsx";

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

/** Vue 2 and its libraries come as classic scripts. `prepare` runs once they are there, and gives more options. */
export async function vue2(files, initial, template, prepare = () => ({})) {
  await load("vue2/dist/vue.min.js", ...files);
  const data = { value: initial, CITIES, COLOURS };
  const app = new Vue({ template: `<div>${template}</div>`, data, ...prepare() });
  root.append(app.$mount().$el);
  return () => app.value;
}

/** AngularJS. The template binds `order.value`. */
export async function angularJs(files, module, initial, template) {
  await load("angular/angular.js", "angular-sanitize/angular-sanitize.js", ...files);
  const order = { value: initial };
  root.innerHTML = template;
  const prepare = ["$rootScope", (scope) => Object.assign(scope, { order, CITIES, COLOURS })];
  window.angular.module("order", ["ngSanitize", module]).run(prepare);
  window.angular.bootstrap(root, ["order"]);
  return () => order.value;
}
