// Writing to the clipboard, which a browser may refuse, and omits on a plain HTTP page.

export const CLIPBOARD_ERROR_MESSAGE =
  "The browser refused access to the clipboard. Select the text and copy it yourself.";

// Return whether `text` was copied.
export async function copyToClipboard(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
