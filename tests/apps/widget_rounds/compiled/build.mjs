// Bundles a round whose libraries need more than esbuild's command line: node build.mjs SOURCE OUTDIR
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { build, transform } from "esbuild";

const modules = process.env.NODE_PATH;
const { compile, compileModule } = createRequire(`${modules}/`)("svelte/compiler");

/** A stylesheet is added to the page as it is imported, so that a case gets only its own library's. */
const addStyle = (css) =>
  `document.head.appendChild(document.createElement("style")).append(${JSON.stringify(css)})`;

async function compiled({ path }) {
  const [text, resolveDir] = [await readFile(path, "utf8"), dirname(path)];
  if (path.endsWith(".css")) return { contents: addStyle((await transform(text, { loader: "css" })).code) };
  const how = path.endsWith(".svelte")
    ? compile(text, { filename: path, css: "injected" })
    : compileModule(text, {});
  return { contents: how.js.code, resolveDir };
}

function setup({ onLoad, onResolve, resolve }) {
  // This one uses the old Emotion's `css` without declaring it.
  onResolve({ filter: /^@emotion.css$/ }, ({ path, importer, kind }) =>
    importer.includes("react-input-slider")
      ? resolve(path, { kind, resolveDir: `${modules}/@emotion/core` })
      : null,
  );
  onLoad({ filter: /\.(css|svelte|svelte\.js)$/ }, compiled);
  // LeafyGreen imports this for servers, and it needs Node's streams.
  onLoad({ filter: /@emotion.server/ }, () => ({ contents: "export default () => ({})" }));
}

await build({
  entryPoints: [process.argv[2]],
  outdir: process.argv[3],
  bundle: true,
  splitting: true,
  format: "esm",
  jsx: "automatic",
  loader: { ".less": "empty", ".scss": "text", ".png": "dataurl", ".svg": "dataurl" },
  logLevel: "error",
  nodePaths: [modules],
  conditions: ["svelte", "module"],
  mainFields: ["svelte", "browser", "module", "main"],
  define: { "process.env.NODE_ENV": '"production"', "process.env": "{}" },
  plugins: [{ name: "compile", setup }],
});
