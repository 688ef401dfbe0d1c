/** Runs inside the sandboxed frame, and finds the colours that a model's markup can be read on. */

/** Values for the theme's variables. */
export type Palette = Record<string, string>;

const PAPER = { "--bg-card": "#fff", "--fg": "#1c1f24", "color-scheme": "light" };
const SLATE = { "--bg-card": "#191c20", "--fg": "#e6e8eb", "color-scheme": "dark" };
const MOST_JUDGED = 200;
/** Out of 255. */
const LEAST_CONTRAST = 80;

const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

/** The form's theme, unless the markup has colours of its own that were meant for another ground. */
export function chooseColours(theme: Palette): void {
  // A drawing's default ink is black.
  const grounds = document.querySelector("svg, img") ? [PAPER, SLATE] : [{}, PAPER, SLATE];
  const wear = (ground: Palette = {}): void => {
    for (const [name, value] of Object.entries({ ...theme, ...ground }))
      document.documentElement.style.setProperty(name, value);
  };
  const worded = [document.body, ...document.querySelectorAll("body :not(style, svg *)")]
    .filter(({ childNodes }) => [...childNodes].some((it) => it instanceof Text && it.data.trim()))
    .slice(0, MOST_JUDGED);
  const faults = grounds.map((ground) => {
    wear(ground);
    return worded.filter(isFaint).length;
  });
  wear(grounds[faults.indexOf(Math.min(...faults))]);
}

function isFaint(element: Element): boolean {
  const layers: CSSStyleDeclaration[] = [];
  for (let it: Element | null = element; it; it = it.parentElement)
    layers.unshift(getComputedStyle(it));
  if (layers.some(({ backgroundImage }) => backgroundImage !== "none")) return false;
  const behind = layers.map(({ backgroundColor }) => backgroundColor);
  const words = [...behind, getComputedStyle(element).color];
  return Math.abs(brightness(words) - brightness(behind)) < LEAST_CONTRAST;
}

/** Of these colours, painted over each other. The canvas reads every notation that CSS has. */
function brightness(colours: string[]): number {
  if (!pixel) return 0;
  for (const colour of colours) {
    pixel.fillStyle = colour;
    pixel.fillRect(0, 0, 1, 1);
  }
  const [red = 0, green = 0, blue = 0] = pixel.getImageData(0, 0, 1, 1).data;
  return 0.3 * red + 0.59 * green + 0.11 * blue;
}
