// The button with which a player gives up a seat.

import { delegateEvent, requestApi, showConfirmDialog } from "./common.js";
import { closeSocket, connectSocket } from "./connection.js";

delegateEvent("click", "[data-leave-seat]", async () => {
  const question =
    "Leave this seat? Your link stops working, and you can pick another seat from the invitation.";
  if (!(await showConfirmDialog(question, "Leave the seat"))) return;
  // The socket would reload this page as soon as its key is removed.
  closeSocket();
  try {
    location.replace((await requestApi("POST", `${location.pathname}/leave`)).url);
  } catch (error) {
    connectSocket();
    throw error;
  }
});
