// The entry point: all that Python may call in a page. `./dev scripts` bundles it into built/.

import "./form_members.js";

export { approvalContent, describeInputTarget } from "./approval.js";
export { isAsWalked } from "./changes.js";
export {
  describeElementAt,
  focusedFrameId,
  frameIdAt,
  isClosing,
  listDrawings,
  markSecret,
  originOf,
  readyState,
  refStatus,
  showsFilledSecret,
  showsText,
  snapshot,
} from "./describe.js";
export { countNodes, registerClosedRoots, registerFrame, registerListeners } from "./dom.js";
export { acceptsDrop, dropOutcome, dropPoint, planDrop, watchDrags } from "./drag.js";
export { documentId } from "./errors.js";
export { abortFetch, fetchFromPage } from "./fetch.js";
export { closedBranch, isClosedBranch } from "./fields/branches.js";
export {
  arrowPoint,
  beginCalendar,
  readCalendar,
  wayToDay,
} from "./fields/calendar.js";
export { beginCellEdit, cellEditor, editedCell, editedCellText } from "./fields/cell.js";
export { optionsOf, radiosOf, readChecked, setOptions, tickOf } from "./fields/choices.js";
export { dateHints, dateShown, isCalledInvalid, otherEnd } from "./fields/date_field.js";
export {
  beginPopup,
  choiceShown,
  confirmButton,
  confirmTyped,
  findOption,
  isDropdownOpen,
  newFaceOf,
  openerOf,
  popupButtonOf,
  scrollOptions,
} from "./fields/dropdown.js";
export { copyFrom, editorInfo, pasteInto } from "./fields/editor.js";
export {
  beginEntry,
  commitField,
  endEntry,
  focusElement,
  focusedField,
  guardInput,
  hasFocus,
  isNextField,
  leaveField,
  readField,
  releaseInput,
  setValue,
  surroundings,
} from "./fields/entry.js";
export { fieldInfo } from "./fields/field_info.js";
export { editorOfFrame } from "./fields/find_field.js";
export { outcomeOfClick, watchForPopup } from "./fields/popup.js";
export { boxRoom, segmentValue } from "./fields/segments.js";
export { sliderAfterMove, sliderState, sliderTrack, thumbPoint } from "./fields/slider.js";
export { timeColumns, timeControls, timeOption } from "./fields/time_picker.js";
export { findPhrase, phraseEnds, selectedText, selectPhrase } from "./highlight.js";
export {
  confirmClickPoint,
  findClickPoint,
  hitTestFrame,
  pointAfterMove,
  pressResult,
  viewportSize,
} from "./hit_test.js";
export { elementOf, noteActedOn } from "./identity.js";
export {
  beginLazyScroll,
  endLazyScroll,
  scrollPanesToEnd,
  waitForGrowth,
  waitForPictures,
} from "./lazy_content.js";
export { isLoading, isLoadingShell } from "./loading.js";
export {
  hasScripts,
  isLoadingRows,
  isNextControl,
  isPagerDisabled,
  nextPageControl,
  pageMessages,
} from "./pagination.js";
export { commandForWhole, forgetWholeHtml, partialContent, setEditorHtml } from "./partial.js";
export { paste, pasteOutcome, pasteRoute } from "./paste.js";
export { query, searchEach } from "./query.js";
export {
  findInStorage,
  newVisibleText,
  pauseRecording,
  renderedHtml,
  shownLines,
  startRecording,
  stepInfo,
  stopRecording,
} from "./recorder.js";
export { stableListLocator } from "./row_sources.js";
export {
  chooseEditor,
  choosePartialList,
  chooseRows,
  closeScan,
  drawnRows,
  openScan,
  scanAt,
  setScannedHtml,
} from "./scan.js";
export { drawLabels, labelableIds, removeLabels } from "./screenshot_labels.js";
export { scrollInDirection, scrollRange, scrollToElement } from "./scroll.js";
export { stableLocator } from "./stable_locator.js";
export { mergeLocalStorage } from "./storage_state.js";
export { releasePanes, stretchPanes } from "./stretch.js";
export { invalidFields, submitButtonFor, submitOutcome, watchSubmit } from "./submit.js";
export { fileInputInfo, fileRules, setFiles, uploadTarget, waitForFolder } from "./upload.js";
export { accessStorage, boundsOf, cornersOf, fileUrl, getContent, pageSize, pageState } from "./values.js";
export { documentInfo, visibleHtml, waitForContent } from "./visible_html.js";
export {
  hasMutated,
  isInTransition,
  nextFrame,
  waitForFirstPaint,
  waitForMutation,
  waitForParser,
  waitForStableDom,
  watchMutations,
} from "./wait.js";
