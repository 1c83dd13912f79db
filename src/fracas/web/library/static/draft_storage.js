// Persistence of unsaved drafts in localStorage, so that they survive a reload or a crash. The keys
// of a record are a stored format: { id, shelf, name, version, onward, draft, when }.

const STORAGE_KEY_PREFIX = "unsaved:";

// Return the stored records, newest first.
export function listStoredDrafts() {
  return Object.keys(localStorage)
    .filter((key) => key.startsWith(STORAGE_KEY_PREFIX))
    .map((key) => JSON.parse(localStorage.getItem(key)))
    .sort((first, second) => second.when - first.when);
}

// Return false if `record` cannot be stored, as when the storage quota is exceeded.
export function storeDraft(record) {
  try {
    localStorage.setItem(
      STORAGE_KEY_PREFIX + record.id,
      JSON.stringify({ ...record, when: Date.now() }),
    );
    return true;
  } catch {
    return false;
  }
}

export const deleteStoredDraft = (id) => localStorage.removeItem(STORAGE_KEY_PREFIX + id);

// The new file `name` has the name of one that was removed outside Fracas. Keep that file's drafts
// as drafts without a file.
export function detachStoredDrafts(collection, name) {
  for (const record of listStoredDrafts()) {
    if (record.shelf === collection && record.name === name) storeDraft({ ...record, name: "" });
  }
}

export function buildDraftUrl({ id, shelf: collection, name, draft, onward: continuation }) {
  const query = new URLSearchParams({
    ...(name ? {} : { rules: draft.rules }),
    ...continuation,
    ...(id ? { unsaved: id } : {}),
  });
  return `/build/${collection}${name ? `/${encodeURIComponent(name)}` : ""}${query.size ? `?${query}` : ""}`;
}
