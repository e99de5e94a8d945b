import { casesOf, DATA, searched, THREE_COLOURS } from "./kit.jsx";
import { CITY, html, labelled, load, show, TAGS } from "./page.jsx";

const kit = casesOf(async (markup, options, prepare) => {
  await load("choices.js/public/assets/styles/choices.css", "choices.js/public/assets/scripts/choices.js");
  const choices = new Choices(html("Order", markup), options);
  prepare?.(choices, document.getElementById("f"));
  return () => choices.getValue(true);
});
const askServer = (choices, box) =>
  box.addEventListener("search", async ({ detail }) =>
    choices.setChoices(labelled(await searched(detail.value)), "value", "label", true),
  );

show({
  "choices/remote": kit(CITY, "<select id=f></select>", { searchChoices: false }, askServer),
  "choices/several": kit(THREE_COLOURS, "<select id=f multiple></select>", {
    choices: DATA.colours,
    removeItemButton: true,
  }),
  "choices/tags": kit(TAGS, "<input id=f>", {}),
});
