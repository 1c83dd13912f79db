// Square names such as "B3" and arrow key offsets, shared by the table's map and the builder's.

export const ARROW_KEY_OFFSETS = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

export const formatColumnName = (x) =>
  (x >= 26 ? formatColumnName(Math.floor(x / 26) - 1) : "") + String.fromCharCode(65 + (x % 26));
export const formatSquareName = ([x, y]) => `${formatColumnName(x)}${y + 1}`;
export function parseSquareName(name) {
  const [, letters, row] = name.match(/^([A-Z]+)(\d+)$/);
  const column = [...letters].reduce((total, letter) => total * 26 + letter.charCodeAt(0) - 64, 0);
  return [column - 1, Number(row) - 1];
}
