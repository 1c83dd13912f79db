// The GM's dialog for play-by-post updates. A post is marked as posted only after it is copied.

import { CLIPBOARD_ERROR_MESSAGE, copyToClipboard } from "./clipboard.js";
import {
  capitalizeFirstLetter,
  delegateEvent,
  findElement,
  requestApi,
  showToast,
} from "./common.js";
import { FIGHT_API_URL } from "./connection.js";

const dialog = findElement("#post");
const form = findElement("form", dialog);
const markButton = findElement("#mark-posted");

const requestPost = (fields) =>
  requestApi("POST", `${FIGHT_API_URL}/post`, {
    format: form.format.value,
    since: form.since.value || null,
    ...fields,
  });

function showError(message) {
  Object.assign(findElement("[role=alert]", form), { hidden: !message, textContent: message });
  markButton.hidden = message !== CLIPBOARD_ERROR_MESSAGE;
}

async function previewPost() {
  localStorage.setItem("markup", form.format.value);
  form.text.value = (await requestPost({ preview: true })).text;
  showError("");
}

async function markUpdateAsPosted() {
  try {
    await requestPost({ expected_text: form.text.value });
  } catch (error) {
    if (error.status === 409) await previewPost();
    return showError(capitalizeFirstLetter(error.message));
  }
  dialog.close();
  return showToast("Copied, and marked as posted");
}

form.format.value = localStorage.getItem("markup") ?? "bbcode";
form.addEventListener("change", previewPost);
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  if (await copyToClipboard(form.text.value)) return markUpdateAsPosted();
  form.text.select();
  return showError(CLIPBOARD_ERROR_MESSAGE);
});
markButton.addEventListener("click", markUpdateAsPosted);
delegateEvent("click", "[data-post]", async () => {
  await previewPost();
  dialog.showModal();
});
