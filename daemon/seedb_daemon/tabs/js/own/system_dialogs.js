/**
 * Runs in the page's own world, and for a while answers the calls that would open a dialog of the system,
 * which no command could close. `print()` returns at once, and what the page writes to a file that it picked
 * becomes a download. For an upload, the pickers that open files use a file field, whose chooser seedb answers.
 * @param {{milliseconds: number, printNote: string, uploading: boolean}} options
 */
export default function answerSystemDialogs({ milliseconds, printNote, uploading }) {
  const page = /** @type {any} */ (window);
  const RENEWED = "seedb-dialogs";
  const stop = new AbortController();
  dispatchEvent(new Event(RENEWED));
  addEventListener(RENEWED, () => stop.abort(), { signal: stop.signal });
  AbortSignal.timeout(milliseconds).addEventListener("abort", () => stop.abort(), { signal: stop.signal });

  /** @param {any} owner @param {string} name @param {(original: Function, given: any[]) => unknown} answer */
  function replace(owner, name, answer) {
    const original = owner[name];
    if (typeof original !== "function") return;
    /** @type {(target: Function, self: unknown, given: any[]) => unknown} */
    const apply = (_, self, given) =>
      stop.signal.aborted ? original.apply(self, given) : answer(original, given);
    const wrapper = new Proxy(original, { apply });
    owner[name] = wrapper;
    stop.signal.addEventListener("abort", () => {
      try {
        if (owner[name] === wrapper) owner[name] = original;
      } catch {} // A popup may be on another site by now.
    });
  }

  /** @param {any} owner */
  function answerPrint(owner) {
    // A page's own function of that name is none of our business.
    if (!`${owner.print}`.includes("[native code]")) return;
    replace(owner, "print", () => {
      console.info(printNote);
      for (const type of ["beforeprint", "afterprint"]) owner.dispatchEvent(new Event(type));
    });
  }

  /** @param {string} name @param {Blob} content @param {(content: Blob) => void} keep */
  function writable(name, content, keep) {
    let position = 0;
    /** @param {number} size */
    const resized = (size) =>
      new Blob([content.slice(0, size), new Uint8Array(size > content.size ? size - content.size : 0)]);
    const stream = new WritableStream({
      write(chunk) {
        const step = /^(write|seek|truncate)$/.test(chunk?.type) ? chunk : { type: "write", data: chunk };
        position = step.position ?? position;
        if (step.type === "truncate") {
          content = resized(step.size);
          if (position > step.size) position = step.size;
        } else if (step.type === "write") {
          const data = new Blob([step.data]);
          content = new Blob([resized(position), data, content.slice(position + data.size)]);
          position += data.size;
        }
      },
      close() {
        keep(content);
        const link = document.createElement("a");
        link.href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
        link.download = name;
        link.click();
      },
    });
    /** @param {unknown} chunk */
    function write(chunk) {
      const writer = stream.getWriter();
      const written = writer.write(chunk);
      writer.releaseLock();
      return written;
    }
    return Object.assign(stream, {
      write,
      seek: (/** @type {number} */ to) => write({ type: "seek", position: to }),
      truncate: (/** @type {number} */ size) => write({ type: "truncate", size }),
    });
  }

  /** The methods go on a prototype, so that the page can still store the handle in IndexedDB.
   * @param {"file" | "directory"} kind @param {string} name @param {object} methods @returns {any} */
  function handle(kind, name, methods) {
    const native = kind === "file" ? page.FileSystemFileHandle : page.FileSystemDirectoryHandle;
    const granted = async () => "granted";
    const isSameEntry = async (/** @type {unknown} */ other) => other === made;
    const common = { queryPermission: granted, requestPermission: granted, isSameEntry };
    const made = { __proto__: { __proto__: native.prototype, ...common, ...methods }, kind, name };
    return made;
  }

  /** @param {File} file */
  function fileHandle(file) {
    const keep = (/** @type {Blob} */ content) => {
      file = new File([content], file.name, { type: file.type });
    };
    return handle("file", file.name, {
      getFile: async () => file,
      createWritable: async ({ keepExistingData = false } = {}) =>
        writable(file.name, keepExistingData ? file : new Blob(), keep),
    });
  }

  /** A folder that can only be read. @param {File[]} files @param {number} depth @returns {any} */
  function folderHandle(files, depth) {
    const partOf = (/** @type {File} */ file, at = depth + 1) => file.webkitRelativePath.split("/")[at];
    const groups = Object.entries(Object.groupBy(files, (file) => partOf(file)));
    const children = groups.map(([, inside = []]) =>
      partOf(inside[0], depth + 2) ? folderHandle(inside, depth + 1) : fileHandle(inside[0]),
    );
    const listing = (/** @type {(child: any) => unknown} */ shown) =>
      async function* () {
        for (const child of children) yield shown(child);
      };
    const getter = (/** @type {string} */ kind) => async (/** @type {string} */ name) => {
      const child = children.find((one) => one.name === name && one.kind === kind);
      if (!child) throw new DOMException(`${name} was not found`, "NotFoundError");
      return child;
    };
    const entries = listing((child) => [child.name, child]);
    return handle("directory", partOf(files[0], depth), {
      entries,
      [Symbol.asyncIterator]: entries,
      keys: listing((child) => child.name),
      values: listing((child) => child),
      getFileHandle: getter("file"),
      getDirectoryHandle: getter("directory"),
    });
  }

  /** @param {object} settings @returns {Promise<File[]>} */
  function choose(settings) {
    const field = Object.assign(document.createElement("input"), { type: "file", ...settings });
    return new Promise((resolve, reject) => {
      field.onchange = () => resolve([...(field.files ?? [])]);
      const cancel = () => reject(new DOMException("The user aborted a request.", "AbortError"));
      stop.signal.addEventListener("abort", cancel);
      field.click();
    });
  }

  answerPrint(page);
  // A page often fills a popup and prints it at once, before seedb can attach to it.
  replace(page, "open", (open, given) => {
    const popup = open.apply(window, given);
    try {
      if (popup && popup !== window) answerPrint(popup);
    } catch {} // It is on another site.
    return popup;
  });
  replace(page, "showSaveFilePicker", async (_, [options]) => {
    const [ending = ""] = Object.values(options?.types?.[0]?.accept ?? {}).flat();
    const name = options?.suggestedName || "download";
    return fileHandle(new File([], name.includes(".") ? name : `${name}${ending}`));
  });
  if (!uploading) return;
  replace(page, "showOpenFilePicker", async (_, [options]) =>
    (await choose({ multiple: Boolean(options?.multiple) })).map(fileHandle),
  );
  replace(page, "showDirectoryPicker", async () => folderHandle(await choose({ webkitdirectory: true }), 0));
}
