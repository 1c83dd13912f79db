// Saving the draft to its file, resolving conflicts, and storing and restoring unsaved changes.

import { findElement, requestApi, showToast } from "../../static/common.js";
import { runTaskWithBusyState, setText } from "./ui_helpers.js";
import {
  buildDraftUrl,
  deleteStoredDraft,
  detachStoredDrafts,
  listStoredDrafts,
  storeDraft,
} from "./draft_storage.js";
import {
  getChangeCount,
  isDraftValidated,
  notifySubscribers,
  pageConfig,
  state,
  updateDraft,
  validateDraft,
} from "./store.js";

const query = new URLSearchParams(location.search);
// The preceding fight, if any, and the type of rest between the two.
export const continuation = query.has("after")
  ? { after: query.get("after"), rest: query.get("rest") ?? "none" }
  : {};

// Each browser tab has a unique id, so that tabs do not overwrite each other's stored drafts.
const tabId = [...crypto.getRandomValues(new Uint32Array(2))]
  .map((randomValue) => randomValue.toString(36))
  .join("");
const { shelf: collection } = pageConfig;
let { name: fileName, version } = pageConfig;
let savedJson = JSON.stringify(pageConfig.draft);
let lastStoredDraft;
let isStored = true;
// Announces a save to the other tabs.
const libraryChannel = new BroadcastChannel("library");

export const hasUnsavedChanges = () => JSON.stringify(state.draft) !== savedJson;
const buildDraftApiUrl = (file) =>
  `/api/drafts/${collection}${file ? `/${encodeURIComponent(file)}` : ""}`;

function storeUnsavedDraft() {
  const record = {
    id: tabId,
    shelf: collection,
    name: fileName,
    version,
    onward: continuation,
    draft: state.draft,
  };
  if (hasUnsavedChanges()) isStored = storeDraft(record);
  else deleteStoredDraft(tabId);
  const url = buildDraftUrl({ ...record, id: hasUnsavedChanges() && !fileName && tabId });
  if ((fileName || hasUnsavedChanges()) && url !== location.pathname + location.search) {
    history.replaceState(null, "", url);
  }
}

export function restoreUnsavedDraft() {
  const records = listStoredDrafts().filter((record) => record.shelf === collection);
  const record =
    records.find((candidate) => candidate.id === query.get("unsaved")) ??
    records.find((candidate) => fileName && candidate.name === fileName);
  if (!record) return;
  const notice = findElement("#restored");
  const isOtherFile = record.name !== fileName;
  ({ name: fileName, version } = record);
  updateDraft(record.draft, { heroes: [], monsters: [] });
  deleteStoredDraft(record.id);
  notice.hidden = !fileName || !hasUnsavedChanges();
  findElement("button", notice).addEventListener("click", () => reloadSavedFile());
  if (isOtherFile) savedJson = "";
}

async function reloadSavedFile() {
  const savedFile = await requestApi("GET", buildDraftApiUrl(fileName));
  version = savedFile.version;
  savedJson = JSON.stringify(savedFile.draft);
  findElement("#restored").hidden = true;
  updateDraft(savedFile.draft, { heroes: [], monsters: [] });
}

function promptForConflictResolution(error) {
  const dialog = findElement("#conflict");
  setText(findElement("p", dialog), `${error.message}. Your changes are not saved yet.`);
  for (const choice of ["replace", "theirs"]) {
    findElement(`[value=${choice}]`, dialog).hidden = error.status === 404;
  }
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => resolve(dialog.returnValue), { once: true }),
  );
}

// A party's heroes keep the ids that they were saved with, so that a later rename is recognized.
const copyWithHeroIds = (draft, ids) =>
  ids.length
    ? {
        ...draft,
        heroes: draft.heroes.map((hero, index) => ({ ...hero, id: hero.id ?? ids[index] })),
      }
    : draft;

// Validate the draft again, because a file that it refers to may have changed.
export async function refreshReferences() {
  const [previousDraft, wasDirty] = [state.draft, hasUnsavedChanges()];
  const previousChangeCount = getChangeCount();
  await validateDraft();
  // Following the party is not an unsaved change.
  if (wasDirty || state.draft === previousDraft || getChangeCount() !== previousChangeCount) return;
  savedJson = JSON.stringify(state.draft);
  lastStoredDraft = undefined;
  notifySubscribers();
}

// Save the draft to `file`, or to a new file if that is empty. Return whether it was saved.
export async function saveDraft(file = fileName, expectedVersion = version) {
  // Commit any text that is still pending in a keyword input.
  if (document.activeElement.matches(".words input")) {
    document.activeElement.dispatchEvent(new Event("change"));
  }
  // Validate first: validation can amend the draft, which would make it dirty after the save.
  if (!isDraftValidated()) await validateDraft().catch(() => {});
  const { draft } = state;
  let savedFile;
  try {
    savedFile = await requestApi(file ? "PUT" : "POST", buildDraftApiUrl(file), {
      draft,
      version: expectedVersion,
    });
  } catch (error) {
    if (error.kind !== "ChangedMeanwhile" && error.status !== 404) throw error;
    const choice = await promptForConflictResolution(error);
    if (choice === "theirs") await reloadSavedFile();
    return choice === "copy" ? saveDraft("") : choice === "replace" && saveDraft(file, null);
  }
  ({ name: fileName, version } = savedFile);
  if (!file) detachStoredDrafts(collection, fileName);
  const savedDraft = copyWithHeroIds(draft, savedFile.hero_ids);
  savedJson = JSON.stringify(savedDraft);
  if (state.draft === draft) {
    if (isDraftValidated()) state.validatedDraft = savedDraft;
    state.draft = savedDraft;
  } else if (state.draft.heroes?.length === draft.heroes?.length) {
    state.draft = copyWithHeroIds(state.draft, savedFile.hero_ids);
  }
  if (!isDraftValidated()) validateDraft();
  libraryChannel.postMessage(fileName);
  lastStoredDraft = undefined;
  findElement("#restored").hidden = true;
  notifySubscribers();
  return true;
}

export function createSaveControls() {
  const button = findElement("#save");
  button.addEventListener("click", () =>
    runTaskWithBusyState(
      button,
      async () => (await saveDraft()) && showToast(`Saved as ${fileName}.`),
    ),
  );
  // A background refresh that fails is repeated by the next one.
  const refreshReferencesInBackground = () =>
    document.hidden || !isDraftValidated() || refreshReferences().catch(() => {});
  libraryChannel.addEventListener("message", refreshReferencesInBackground);
  addEventListener("focus", refreshReferencesInBackground);
  document.addEventListener("visibilitychange", refreshReferencesInBackground);
  addEventListener("pagehide", storeUnsavedDraft);
  addEventListener(
    "beforeunload",
    (event) => hasUnsavedChanges() && !isStored && event.preventDefault(),
  );
  return {
    syncView() {
      if (lastStoredDraft !== state.draft) {
        lastStoredDraft = state.draft;
        storeUnsavedDraft();
      }
      setText("#saved", hasUnsavedChanges() ? "Not saved yet" : fileName ? "Saved" : "");
      document.title = `${hasUnsavedChanges() ? "• " : ""}${state.draft.title || fileName || "Untitled"} · Fracas`;
    },
  };
}
