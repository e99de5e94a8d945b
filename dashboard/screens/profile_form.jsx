// The dialog that makes or changes a profile.

import { useState } from "preact/hooks";
import { Button, Field, Problem } from "../components/basics.jsx";
import { Dialog } from "../components/dialog.jsx";
import { toast } from "../components/toasts.jsx";
import { command } from "../socket.js";

/** @typedef {{name: string, running: boolean, extensions: string[], args: string[], [setting: string]: any}} Profile */

const SETTINGS = [
  { key: "proxy", label: "Proxy", help: "Such as http://user:password@host:3128" },
  { key: "user_agent", label: "User agent", help: "Empty for Chrome's own" },
  { key: "locale", label: "Locale", help: "Such as de-DE" },
  { key: "timezone", label: "Time zone", help: "Such as Europe/Berlin" },
  { key: "viewport", label: "Viewport", help: "Such as 1280x800" },
  { key: "geolocation", label: "Position", help: "Such as 52.52,13.40" },
  { key: "extensions", label: "Extensions", help: "Unpacked folders, one a line", many: true },
  { key: "args", label: "Chrome's flags", help: "One a line", many: true },
];

/** @param {{profile?: Profile, onSaved: () => void, onClose: () => void}} props */
export function ProfileForm({ profile, onSaved, onClose }) {
  const [fault, setFault] = useState(/** @type {import("../socket.js").Fault | null} */ (null));
  const [busy, setBusy] = useState(false);
  /** @param {string} key */
  const saved = (key) => [profile?.[key] ?? []].flat().join("\n");

  /** @param {SubmitEvent} event */
  async function submit(event) {
    event.preventDefault();
    const form = new FormData(/** @type {HTMLFormElement} */ (event.currentTarget));
    /** @type {Record<string, unknown>} */
    const request = { name: profile?.name ?? form.get("name") };
    // Only what was changed is sent, since a proxy's password is shown masked.
    for (const { key, many } of SETTINGS) {
      const text = String(form.get(key)).trim();
      if (text !== saved(key)) request[key] = many ? text.split(/\s*\n\s*/) : text;
    }
    if (String(request.proxy).includes(":•••@")) {
      return setFault({
        code: "BAD_VALUE",
        message: "the proxy's password is masked",
        hint: "type it again",
      });
    }
    setBusy(true);
    try {
      await command(profile ? "profile update" : "profile create", request, { note: toast }).done;
      onSaved();
      onClose();
    } catch (error) {
      setFault(/** @type {import("../socket.js").Fault} */ (error));
      setBusy(false);
    }
  }

  return (
    <Dialog title={profile ? `Edit ${profile.name}` : "New profile"} onClose={onClose}>
      <form onSubmit={submit} autocomplete="off">
        {!profile && (
          <Field label="Name" help="Agents choose it with --browser NAME">
            {(props) => <input {...props} name="name" required />}
          </Field>
        )}
        <div class="fields">
          {SETTINGS.map(({ key, label, help, many }) => (
            <Field key={key} label={label} help={help}>
              {(props) =>
                many ? (
                  <textarea {...props} name={key} rows={2} defaultValue={saved(key)} spellcheck={false} />
                ) : (
                  <input {...props} name={key} defaultValue={saved(key)} spellcheck={false} />
                )
              }
            </Field>
          ))}
        </div>
        {fault && <Problem fault={fault} />}
        <div class="answers">
          <Button onClick={onClose}>Cancel</Button>
          <Button kind="primary" submit busy={busy}>
            {profile ? "Save" : "Create"}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
