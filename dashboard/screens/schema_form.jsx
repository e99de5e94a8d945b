// A form made from a JSON Schema.

import { useState } from "preact/hooks";
import { Field } from "../components/basics.jsx";

/**
 * @typedef {{type: string, description?: string, default?: unknown, enum?: unknown[], items?: Property}} Property
 * @typedef {{properties: Record<string, Property>, required?: string[]}} Schema
 */

// Text that often has several lines.
const LONG = ["js", "stdin", "data", "body"];
// A model learns this from the server's instructions, so the schema does not say it.
const TAB_HELP = "Such as t5. Default: the one that the console opened last.";

/** @param {{schema: Schema, values: Record<string, unknown>, onChange: (values: object) => void}} props */
export function SchemaForm({ schema, values, onChange }) {
  const properties = Object.entries(schema.properties);
  if (!properties.length) return <p class="faint">It takes no arguments.</p>;
  return (
    <div class="fields">
      {properties.map(([name, property]) => (
        <Argument
          key={name}
          name={name}
          property={property}
          required={!!schema.required?.includes(name)}
          value={values[name]}
          onChange={(value) => onChange({ ...values, [name]: value })}
        />
      ))}
    </div>
  );
}

/**
 * @param {{name: string, property: Property, required: boolean, value: unknown, onChange: (value: unknown) => void}} props
 */
function Argument({ name, property, required, value, onChange }) {
  // What was typed stays as it is, such as "1." or a new empty line, while it still means the value.
  const [typed, setTyped] = useState("");
  const { type, items, description = name === "tab" ? TAB_HELP : "" } = property;
  if (type === "boolean") {
    const usual = !!property.default;
    return (
      <div class="switch">
        <Field label={name} help={description}>
          {(props) => (
            <input
              {...props}
              type="checkbox"
              checked={value === undefined ? usual : value === true}
              onChange={({ currentTarget: { checked } }) =>
                onChange(checked === usual && !required ? undefined : checked)
              }
            />
          )}
        </Field>
      </div>
    );
  }
  const same = JSON.stringify(parse(typed, property)) === JSON.stringify(value);
  const control = {
    required,
    value: same ? typed : format(value),
    onInput(/** @type {{currentTarget: {value: string}}} */ { currentTarget }) {
      setTyped(currentTarget.value);
      onChange(parse(currentTarget.value, property));
    },
  };
  const usual = format(property.default);
  const form = [
    items && (items.type === "array" ? 'One a line, such as ["e1", "text"].' : "One a line."),
    items?.enum && `Of: ${items.enum.join(", ")}.`,
    type === "object" && "A JSON object.",
  ];
  return (
    <Field
      label={required ? `${name} (required)` : name}
      help={[description, ...form].filter(Boolean).join(" ")}
    >
      {(props) => {
        if (property.enum) {
          return (
            <select {...props} {...control}>
              <option value="">{usual && `default: ${usual}`}</option>
              {property.enum.map(format).map((choice) => (
                <option key={choice}>{choice}</option>
              ))}
            </select>
          );
        }
        if (items || type === "object" || LONG.includes(name) || control.value.includes("\n")) {
          return <textarea {...props} {...control} rows={2} placeholder={usual} spellcheck={false} />;
        }
        const inputMode = type === "string" ? "text" : "decimal";
        return <input {...props} {...control} inputMode={inputMode} placeholder={usual} spellcheck={false} />;
      }}
    </Field>
  );
}

/**
 * What does not fit its type stays text, and the server says what is wrong with it.
 * @param {string} text
 * @param {Property} property
 * @returns {unknown}
 */
function parse(text, { type, items }, inList = false) {
  if (text === "") return undefined;
  if (items && !inList) return text.split("\n").flatMap((line) => (line ? [parse(line, items, true)] : []));
  if (type === "string") return text;
  try {
    const value = JSON.parse(text);
    return Math.abs(value) > Number.MAX_SAFE_INTEGER ? text : value;
  } catch {
    return text;
  }
}

/** @param {unknown} value */
function format(value) {
  /** @param {unknown} one */
  const line = (one) => (typeof one === "string" ? one : JSON.stringify(one));
  return Array.isArray(value) ? value.map(line).join("\n") : line(value ?? "");
}
