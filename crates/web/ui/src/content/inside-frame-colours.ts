/** Runs inside the sandboxed frame, and finds the colours that a model's markup can be read on. */

/** Values for the theme's variables. */
export type Palette = Record<string, string>;

const LIGHT = { "--bg-card": "#fff", "--fg": "#1c1f24", "color-scheme": "light" };
const DARK = { "--bg-card": "#191c20", "--fg": "#e6e8eb", "color-scheme": "dark" };
const MAX_CHECKED_ELEMENTS = 200;
/** Out of 255. */
const MIN_CONTRAST = 80;

const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });

/** The form's theme, unless the markup has colours of its own that were meant for another background. */
export function chooseColours(theme: Palette): void {
  // SVG draws in black by default, which a dark theme would hide.
  const schemes = document.querySelector("svg, img") ? [LIGHT, DARK] : [{}, LIGHT, DARK];
  const apply = (scheme: Palette = {}): void => {
    for (const [name, value] of Object.entries({ ...theme, ...scheme }))
      document.documentElement.style.setProperty(name, value);
  };
  const withText = [document.body, ...document.querySelectorAll("body :not(style, svg *)")]
    .filter(({ childNodes }) => [...childNodes].some((it) => it instanceof Text && it.data.trim()))
    .slice(0, MAX_CHECKED_ELEMENTS);
  const lowContrastCounts = schemes.map((scheme) => {
    apply(scheme);
    return withText.filter(hasLowContrast).length;
  });
  apply(schemes[lowContrastCounts.indexOf(Math.min(...lowContrastCounts))]);
}

function hasLowContrast(element: Element): boolean {
  const layers: CSSStyleDeclaration[] = [];
  for (let it: Element | null = element; it; it = it.parentElement)
    layers.unshift(getComputedStyle(it));
  if (layers.some(({ backgroundImage }) => backgroundImage !== "none")) return false;
  const behind = layers.map(({ backgroundColor }) => backgroundColor);
  const text = [...behind, getComputedStyle(element).color];
  return Math.abs(brightness(text) - brightness(behind)) < MIN_CONTRAST;
}

/** The brightness of colours painted over each other. The canvas reads every notation that CSS has. */
function brightness(colours: string[]): number {
  if (!pixel) return 0;
  for (const colour of colours) {
    pixel.fillStyle = colour;
    pixel.fillRect(0, 0, 1, 1);
  }
  const [red = 0, green = 0, blue = 0] = pixel.getImageData(0, 0, 1, 1).data;
  return 0.3 * red + 0.59 * green + 0.11 * blue;
}
