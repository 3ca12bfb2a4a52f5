// How Node spreads the shown parts of an array or an object over lines.

/** @typedef {{breakLength: number, compact: number | boolean, indent: number}} Page */

const WIDE = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\ufe30-\ufe6f\uff00-\uff60\uffe0-\uffe6\u{20000}-\u{3fffd}\p{Emoji_Presentation}]/gu;
const INVISIBLE = /[\p{Mn}\p{Me}\p{Cf}\p{Cc}]/gu;

/** The columns that a text takes on a terminal. @param {string} text */
const widthOf = (text) => (/^[ -~]*$/.test(text) ? text.length : [...text.replace(INVISIBLE, "").replace(WIDE, "..")].length);

/** How many columns make many short items look about square. @param {number[]} widths @param {number} count @param {Page} page */
function columnCount(widths, count, page) {
  const total = widths.reduce((sum, width) => sum + width + 2, 0);
  const cell = widths.reduce((widest, width) => Math.max(widest, width), 0) + 2;
  const areAlike = total / cell > 5 || cell <= 8;
  if (!areAlike || cell * 3 + page.indent >= page.breakLength) return 1;
  const LETTER_HEIGHT = 2.5;
  const effective = Math.max(cell - 3 - Math.sqrt(cell - total / count), 1);
  const forSquare = Math.round(Math.sqrt(LETTER_HEIGHT * effective * widths.length) / effective);
  return Math.min(forSquare, Math.floor((page.breakLength - page.indent) / cell), Number(page.compact) * 4, 15);
}

/** Joins an array's items into rows. A note of further items keeps a row to itself.
 * @param {string[]} parts @param {boolean} endsInNote @param {boolean} alignsRight @param {Page} page */
function inRows(parts, endsInNote, alignsRight, page) {
  const items = endsInNote ? parts.slice(0, -1) : parts;
  const widths = items.map(widthOf);
  const columns = columnCount(widths, parts.length, page);
  if (columns <= 1) return parts;
  const columnWidths = new Array(columns).fill(0);
  widths.forEach((width, index) => (columnWidths[index % columns] = Math.max(columnWidths[index % columns], width)));
  const rows = [];
  for (let start = 0; start < items.length; start += columns) {
    const cells = items.slice(start, start + columns).map((item, column, row) => {
      const padding = " ".repeat(columnWidths[column] - widths[start + column]);
      if (column === row.length - 1) return alignsRight ? padding + item : item;
      return alignsRight ? `${padding}${item}, ` : `${item}, ${padding}`;
    });
    rows.push(cells.join(""));
  }
  return rows.concat(parts.slice(items.length));
}

/** Puts the parts between their brackets: on one line if that is allowed and they fit, and otherwise one to a line.
 * @param {string} opening @param {string[]} parts @param {string} closing @param {boolean} mayShareLine @param {Page} page */
function enclosed(opening, parts, closing, mayShareLine, page) {
  if (mayShareLine) {
    const MARGIN = 10;
    const line = parts.join(", ");
    const length = page.indent + opening.length + line.length + 2 + MARGIN;
    if (length <= page.breakLength && !line.includes("\n") && !opening.includes("\n")) return `${opening} ${line} ${closing}`;
  }
  const newLine = "\n" + " ".repeat(page.indent);
  return `${opening}${newLine}  ${parts.join(`,${newLine}  `)}${newLine}${closing}`;
}

module.exports = { enclosed, inRows, widthOf };
