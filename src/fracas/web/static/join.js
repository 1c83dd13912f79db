// The join page, at which a player takes a seat.

import { delegateEvent, requestApi } from "./common.js";

const invitePath = location.pathname;

// Version 0.1.0 remembered a seat in localStorage. Opening it registers this device on the server.
const savedSeatUrl = localStorage.getItem(invitePath);
if (savedSeatUrl) {
  fetch(savedSeatUrl).then(({ ok }) => {
    localStorage.removeItem(invitePath);
    if (ok) location.replace(savedSeatUrl);
  });
}

delegateEvent("click", "[data-seat]", async ({ dataset: { seat: player } }) => {
  const { url } = await requestApi("POST", `${invitePath}/seat?${new URLSearchParams({ player })}`);
  location.replace(url);
});
