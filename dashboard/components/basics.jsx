// The small parts that every screen is made of.

import { Check, CircleAlert, Copy, LoaderCircle } from "lucide-preact";
import { useId, useState } from "preact/hooks";
import { href } from "../route.js";

/**
 * @typedef {import("preact").ComponentChildren} Children
 * @typedef {import("lucide-preact").LucideIcon} Icon
 * @typedef {"plain" | "good" | "warn" | "bad" | "info"} Tone
 */

/**
 * While busy or off it ignores clicks but is not `disabled`, which would lose the keyboard's place.
 * @param {object} props
 * @param {"primary" | "danger" | "quiet"} [props.kind]
 * @param {Icon} [props.icon]
 * @param {string} [props.label] Its full name, if the text does not say it all.
 * @param {boolean} [props.busy]
 * @param {boolean} [props.off]
 * @param {boolean} [props.submit]
 * @param {() => unknown} [props.onClick]
 * @param {Children} [props.children]
 */
export function Button({ kind, icon: Icon, label, busy, off, submit, onClick, children }) {
  return (
    <button
      type={submit ? "submit" : "button"}
      class={`button ${kind ?? ""} ${children ? "" : "square"}`}
      aria-label={label}
      title={children ? undefined : label}
      aria-disabled={busy || off || undefined}
      onClick={(event) => (busy || off ? event.preventDefault() : onClick?.())}
    >
      {busy ? <Spinner /> : Icon && <Icon aria-hidden="true" />}
      {children}
    </button>
  );
}

export const Spinner = () => <LoaderCircle class="spinner" aria-hidden="true" />;

/**
 * seedb's own words, in which backticks mark code.
 * @param {{text: string}} props
 */
export const Prose = ({ text }) => (
  <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</>
);

/** @param {{tone?: Tone, children: Children}} props */
export const Badge = ({ tone = "plain", children }) => <span class={`badge ${tone}`}>{children}</span>;

/** @param {{title: string, about?: string, children?: Children}} props */
export function Heading({ title, about, children }) {
  return (
    <div class="heading">
      <div>
        <h1>{title}</h1>
        {about && <p class="faint">{about}</p>}
      </div>
      <div class="actions">{children}</div>
    </div>
  );
}

/** @param {{title: string, actions?: Children, children: Children}} props */
export function Card({ title, actions, children }) {
  const id = useId();
  return (
    <section class="card" aria-labelledby={id}>
      <header>
        <h2 id={id}>{title}</h2>
        <div class="actions">{actions}</div>
      </header>
      {children}
    </section>
  );
}

/** @param {{icon: Icon, title: string, level?: 1 | 2 | 3, children?: Children}} props */
export function Empty({ icon: Icon, title, level = 2, children }) {
  const Title = /** @type {"h1"} */ (`h${level}`);
  return (
    <div class="empty">
      <Icon aria-hidden="true" />
      <Title>{title}</Title>
      {children}
    </div>
  );
}

export const Loading = () => (
  <p class="loading faint" role="status">
    <Spinner /> Loading
  </p>
);

/** @param {{fault: import("../socket.js").Fault, retry?: () => void}} props */
export function Problem({ fault, retry }) {
  return (
    <div class="notice bad" role="alert">
      <CircleAlert aria-hidden="true" />
      <div>
        <p>
          {fault.message} <code>{fault.code}</code>
        </p>
        {fault.hint && (
          <p class="hint">
            <Prose text={fault.hint} />
          </p>
        )}
      </div>
      {retry && <Button onClick={retry}>Try again</Button>}
    </div>
  );
}

/**
 * Shows what `useLoad` gave: a wait, its error, or its value through `children`.
 * @template T
 * @param {{loaded: import("../hooks.js").Loaded<T>, children: (value: T) => Children}} props
 */
export function Await({ loaded, children }) {
  if (loaded.fault) return <Problem fault={loaded.fault} retry={loaded.reload} />;
  return loaded.value === undefined ? <Loading /> : children(loaded.value);
}

/** @param {{text: string, label: string}} props */
export function CopyButton({ text, label }) {
  const [copied, setCopied] = useState(false);
  async function copy() {
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  }
  return (
    <Button kind="quiet" icon={copied ? Check : Copy} label={copied ? "Copied" : label} onClick={copy} />
  );
}

/**
 * A line to type or paste elsewhere.
 * @param {{text: string}} props
 */
export const Command = ({ text }) => (
  <div class="command">
    <code>{text}</code>
    <CopyButton text={text} label={`Copy ${text}`} />
  </div>
);

/**
 * Content that scrolls by itself, and so must be within the keyboard's reach.
 * @param {{label: string, children: Children}} props
 */
export const Scroller = ({ label, children }) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: see above
  <section class="scroller" aria-label={label} tabIndex={0}>
    {children}
  </section>
);

/** @param {{label: string, text: string}} props */
export const Code = ({ label, text }) => (
  <Scroller label={label}>
    <pre>{text}</pre>
  </Scroller>
);

/**
 * Names and values. Those with no value are left out.
 * @param {{of: [string, Children][]}} props
 */
export const Facts = ({ of }) => (
  <dl class="facts">
    {of
      .filter(([, value]) => value)
      .map(([name, value]) => (
        <div key={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
  </dl>
);

/**
 * @param {{label: string, help?: string, children: (props: {id: string, "aria-describedby"?: string}) => Children}} props
 */
export function Field({ label, help, children }) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {children({ id, "aria-describedby": help ? `${id}-help` : undefined })}
      {help && (
        <small id={`${id}-help`}>
          <Prose text={help} />
        </small>
      )}
    </div>
  );
}

/**
 * Links to the parts of a screen, each named by its title in lower case.
 * @param {{label: string, under: string[], titles: string[], current: string}} props
 */
export const Sections = ({ label, under, titles, current }) => (
  <nav class="sections" aria-label={label}>
    {titles.map((title) => (
      <a
        key={title}
        href={href(...under, title.toLowerCase())}
        aria-current={title.toLowerCase() === current ? "page" : undefined}
      >
        {title}
      </a>
    ))}
  </nav>
);

/** @type {Record<string, Tone>} */
const OUTCOMES = {
  running: "info",
  done: "good",
  approved: "good",
  repeat: "plain",
  cancelled: "plain",
  unknown: "warn",
  withheld: "warn",
  NEEDS_APPROVAL: "warn",
  PAUSED: "warn",
};

/**
 * How a command ended, in the audit's words. It has no spinner, whose frames would slow the agent's machine.
 * @param {{outcome?: string}} props
 */
export const Outcome = ({ outcome = "running" }) => (
  <Badge tone={OUTCOMES[outcome] ?? "bad"}>{outcome}</Badge>
);
