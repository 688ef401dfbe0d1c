import { mode } from "../theme.ts";

/** In degrees. Neighbours are far apart. */
const HUES = [185, 55, 275, 135, 10, 235, 95, 325, 165, 35, 255, 75];

/**
 * The colour of a slice or a series. Neighbours differ in lightness too, for those who cannot tell
 * their hues apart, and dark text can be read on each.
 */
export function seriesColour(at: number, opacity = 1): string {
  const hue = (HUES[at % HUES.length] ?? 0) + 13 * Math.floor(at / HUES.length);
  const lightness = (at % 2 === 0 ? 0.66 : 0.8) + (mode.value === "dark" ? 0.03 : 0);
  // Both libraries do sums on colours, and know only the older notations.
  const pixel = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!pixel) return "gray";
  pixel.fillStyle = `oklch(${lightness} 0.125 ${hue})`;
  pixel.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0] = pixel.getImageData(0, 0, 1, 1).data;
  const parts = opacity < 1 ? [red, green, blue, Math.round(255 * opacity)] : [red, green, blue];
  return `#${parts.map((part) => part.toString(16).padStart(2, "0")).join("")}`;
}
