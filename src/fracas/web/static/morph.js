// In-place DOM patching, which preserves focus, scroll position and unsubmitted input.

export function morphElement(element, html) {
  const template = element.cloneNode(false);
  template.innerHTML = html;
  morphChildren(element, template);
}

const getNodeKey = (node) => node.dataset?.id;

function morphChildren(parent, template) {
  const newKeys = new Set([...template.children].map(getNodeKey));
  const oldNodesByKey = new Map();
  for (const oldNode of [...parent.children].filter(getNodeKey)) {
    if (newKeys.has(getNodeKey(oldNode))) oldNodesByKey.set(getNodeKey(oldNode), oldNode);
    else oldNode.remove();
  }
  let cursor = parent.firstChild;
  for (const newNode of [...template.childNodes]) {
    if (newNode.nodeType === Node.TEXT_NODE && cursor?.nodeType !== Node.TEXT_NODE) {
      parent.insertBefore(newNode, cursor);
      continue;
    }
    while (newNode.nodeType !== Node.TEXT_NODE && cursor?.nodeType === Node.TEXT_NODE) {
      cursor = cursor.nextSibling;
      (cursor?.previousSibling ?? parent.lastChild).remove();
    }
    const isReusable = cursor?.nodeName === newNode.nodeName && !getNodeKey(cursor);
    const oldNode = getNodeKey(newNode)
      ? oldNodesByKey.get(getNodeKey(newNode))
      : isReusable
        ? cursor
        : null;
    oldNodesByKey.delete(getNodeKey(newNode));
    if (oldNode && oldNode === cursor) cursor = cursor.nextSibling;
    else parent.insertBefore(oldNode ?? newNode, cursor);
    if (oldNode && !oldNode.isEqualNode(newNode)) updateNode(oldNode, newNode);
  }
  while (cursor) {
    const surplusNode = cursor;
    cursor = cursor.nextSibling;
    surplusNode.remove();
  }
}

function updateNode(oldNode, newNode) {
  if (!oldNode.attributes) {
    oldNode.nodeValue = newNode.nodeValue;
    return;
  }
  for (const { name } of [...oldNode.attributes]) {
    if (!newNode.hasAttribute(name) && name !== "open") oldNode.removeAttribute(name);
  }
  for (const { name, value } of newNode.attributes) {
    if (oldNode.getAttribute(name) !== value) oldNode.setAttribute(name, value);
  }
  morphChildren(oldNode, newNode);
}
