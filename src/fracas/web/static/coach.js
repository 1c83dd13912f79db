// The dialog that shows suggestions or turning points, and plays a chosen suggestion.

import {
  capitalizeFirstLetter,
  createElement,
  delegateEvent,
  findElement,
  requestApi,
} from "./common.js";
import { FIGHT_PAGE_URL } from "./connection.js";
import { isRequestPending, sendSuggestion } from "./requests.js";
import { blockTapsAtPointerPosition } from "./tap_guard.js";

const dialog = findElement("#coach");
const content = findElement("#coach-content");
let latestRequestNumber = 0;

function showMessage(text, attributes) {
  content.replaceChildren(createElement("p", attributes, capitalizeFirstLetter(text)));
}
const showError = (error) => showMessage(error.message, { class: "notice bad", role: "alert" });

delegateEvent("click", "[data-coach]", async ({ dataset }) => {
  const requestNumber = ++latestRequestNumber;
  findElement("#coach-title").textContent = dataset.title;
  showMessage("Playing the fight out…", { class: "hint" });
  if (!dialog.open) dialog.showModal();
  try {
    const html = await requestApi("GET", `${FIGHT_PAGE_URL}/${dataset.coach}`);
    if (requestNumber !== latestRequestNumber) return;
    content.innerHTML = html;
    blockTapsAtPointerPosition({ isTouchOnly: true });
    findElement(".suggestion", content)?.focus();
  } catch (error) {
    if (requestNumber === latestRequestNumber) showError(error);
  }
});

delegateEvent("click", "[data-suggestion]", async ({ dataset }) => {
  if (isRequestPending()) return;
  try {
    await sendSuggestion(JSON.parse(dataset.suggestion));
    dialog.close();
  } catch (error) {
    showError(error);
    const attributes = { "data-coach": "suggestions", "data-title": "Suggestions" };
    content.append(createElement("button", attributes, "Suggest again"));
  }
});
