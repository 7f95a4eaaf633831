// What visit.py asks of a page. Each function named *Faults returns a sentence for each thing that is wrong.

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const isShown = (element) => element.getClientRects().length > 0;
const brief = (element) => element.textContent.trim().slice(0, 40);

function focused() {
  const element = document.activeElement;
  const box = element.getBoundingClientRect();
  const style = getComputedStyle(element);
  const firstTable = document.querySelector("table.data");
  const isInTable = element.closest(".scroll") !== null;
  return {
    text: brief(element),
    isSeen: box.width > 4 && box.bottom > 0 && box.top < innerHeight && style.outlineStyle !== "none",
    isInMain: element.closest("main") !== null,
    isInTable,
    isBeforeTable: element.matches(".skip:has(+ .scroll)"),
    isPastFirstTable: !isInTable && !!(firstTable?.compareDocumentPosition(element) & Node.DOCUMENT_POSITION_FOLLOWING),
  };
}

function structureFaults() {
  const forbidden = {
    "a table has no caption": "table:not(:has(caption))",
    "a heading of a table has no scope": "th:not([scope])",
    "a scroll box has no name": ".scroll:not([role=region][aria-label][tabindex='0'])",
    "a figure has no text": "img:not([alt])",
    "something is folded away": "details:not([open])",
    "there is a script": "script",
  };
  const faults = Object.keys(forbidden).filter((fault) => document.querySelector(forbidden[fault]));
  return faults.concat(all("img").filter((image) => !image.naturalWidth).map((image) => `${image.src} is missing`));
}

// As WCAG 2 defines it.
function luminance(colour) {
  const [red, green, blue] = colour.match(/[\d.]+/g).map((level) => {
    const share = level / 255;
    return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

function groundOf(element) {
  const colour = getComputedStyle(element).backgroundColor;
  return colour === "rgba(0, 0, 0, 0)" ? groundOf(element.parentElement) : luminance(colour);
}

function colourFaults(scheme) {
  const faults = new Set();
  if (groundOf(document.body) < 0.1 !== (scheme === "dark")) faults.add("the page does not follow the setting");
  for (const element of all("body *")) {
    if (![...element.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && node.data.trim())) continue;
    const both = [luminance(getComputedStyle(element).color) + 0.05, groundOf(element) + 0.05];
    if (Math.max(...both) / Math.min(...both) < 4.5) faults.add(`low contrast in ${element.tagName}.${element.className}`);
  }
  return [...faults];
}

function scrollFaults(box) {
  const faults = [];
  box.scrollLeft = box.scrollWidth;
  const view = box.getBoundingClientRect();
  for (const row of all("tbody tr:has(.label)", box)) {
    const cells = [...row.cells].filter(isShown);
    const label = cells[0].getBoundingClientRect();
    const widest = Math.max(...cells.slice(1).map((cell) => cell.offsetWidth));
    if (label.left < view.left - 1) faults.push("a row's label scrolls away");
    else if (label.right + widest > view.right + 1) faults.push(`the label ${brief(cells[0])} covers a value`);
    if (cells[0].scrollWidth > cells[0].clientWidth + 1) faults.push(`the label ${brief(cells[0])} overflows`);
  }
  box.scrollLeft = 0;
  return faults.slice(0, 1);
}

function layoutFaults() {
  const page = document.documentElement;
  const faults = [];
  if (page.scrollWidth > page.clientWidth) faults.push("the page scrolls sideways");
  for (const image of all("img")) {
    // A figure is drawn with type of 8 pt.
    if ((8 * 4 / 3) * image.width / image.naturalWidth < 10) faults.push("a figure's type is too small");
  }
  return faults.concat(all(".scroll").filter((box) => box.scrollWidth > box.clientWidth).flatMap(scrollFaults));
}

// Without their marks, which a PDF may hold elsewhere.
function cellTexts() {
  const own = (cell) => [...cell.childNodes].find((node) => node.textContent.trim());
  return all("table.data :is(th, td)").map((cell) => own(cell)?.textContent).filter(Boolean);
}
