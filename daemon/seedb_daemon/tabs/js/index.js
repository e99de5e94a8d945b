// The entry point: all that Python may call in a page. `./dev scripts` bundles it into built/.
export {
  aim,
  followPress,
  frameIsAt,
  hasLeftMiddle,
  holdAim,
  middleOf,
  pressVerdict,
  viewportSize,
} from "./aim.js";
export { decisiveContent, receiverOfInput } from "./approval.js";
export { adoptClosedRoots, adoptFrame, adoptListeners, countNodes } from "./dom.js";
export {
  beginDropdown,
  findOption,
  isDropdownOpen,
  scrollOptions,
  showsChoice,
  widgetTexts,
} from "./dropdown.js";
export { abortFetch, fetchFromPage } from "./fetch.js";
export {
  commitField,
  fieldFacts,
  focusedField,
  holdable,
  holdsFocus,
  isNextField,
  leaveCalendar,
  optionsOf,
  readChecked,
  readField,
  setOptions,
  setPicked,
  sliderRange,
  takeFocus,
} from "./fields.js";
export { elementOf, noteActedOn } from "./identity.js";
export { lastingLocator } from "./lasting.js";
export {
  focusedFrameId,
  frameIdAt,
  isClosing,
  look,
  readyState,
  refFate,
  showsText,
  sketchAt,
} from "./look.js";
export { drawMarks, eraseMarks, markable } from "./marks.js";
export { query, searchEach } from "./query.js";
export { awaitContent, shownDocument, writeVisible } from "./reading.js";
export {
  keptAt,
  newlyShown,
  pauseRecording,
  renderedHtml,
  startRecording,
  stepFacts,
  stopRecording,
} from "./record.js";
export { documentId } from "./refusal.js";
export {
  comeToRest,
  hasMutated,
  isInTransition,
  nextChange,
  nextFrame,
  outlastPaintHolding,
  outlastParsing,
  watchMutations,
} from "./rest.js";
export { scrollRange, scrollToElement, scrollWay } from "./scroll.js";
export { mergeLocalStorage } from "./storage_state.js";
export { submitButtonFor, submitOutcome, watchSubmit } from "./submit.js";
export { lastingList, looksSpent, nextPageControl, readRows } from "./tables.js";
export { fileFieldFacts, isPeerOf, uploadRoute, watchDrags, wouldTakeDrop } from "./transfer.js";
export { cornersOf, fileAddress, getFrom, pageExtent, pageState, useStorage } from "./values.js";
