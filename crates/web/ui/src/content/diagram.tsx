import type { Mermaid } from "mermaid";
import type { VNode } from "preact";
import { colour, mode } from "../theme.ts";
import { DrawError, PlainCode } from "./code.tsx";
import { Enlarge } from "./enlarge.tsx";
import { useObjectUrl } from "./image.tsx";
import { loadLibrary } from "./library.ts";
import { seriesColour } from "./series-colours.ts";

/** A diagram that would have to shrink further to fit is scrolled instead, at a size that reads well. */
const LEAST_SCALE = 0.45;
const SCROLLED_SCALE = 0.7;

/** Shown as an image, where nothing in the SVG can run or load. */
export function Diagram({ source }: { source: string }): VNode {
  const darkMode = mode.value === "dark";
  const { url, error } = useObjectUrl(`${darkMode}\n${source}`, async () => {
    const mermaid = await loadLibrary<Mermaid>("mermaid.js", "mermaid");
    const themeVariables = {
      darkMode,
      background: colour("--bg-card"),
      primaryColor: colour("--bg-selected"),
      primaryBorderColor: colour("--accent"),
      primaryTextColor: colour("--fg"),
      textColor: colour("--fg"),
      lineColor: colour("--fg-muted"),
      edgeLabelBackground: colour("--bg-card"),
      noteBkgColor: colour("--bg-elevated"),
      noteBorderColor: colour("--border"),
      noteTextColor: colour("--fg"),
      ...seriesVariables(),
    };
    mermaid.initialize({
      startOnLoad: false,
      securityLevel: "strict",
      theme: "base",
      themeVariables,
    });
    const { svg } = await mermaid.render("diagram", source);
    // A timeline draws its lines in the colour of its labels, which is dark in either mode.
    const style = `<style>.lineWrapper line{stroke:${colour("--fg-muted")}!important}</style>`;
    const styled = svg.replace(/<\/svg>\s*$/, `${style}</svg>`);
    return new Blob([atNaturalSize(styled)], { type: "image/svg+xml" });
  });
  if (error) return <DrawError what="diagram" error={error} source={source} />;
  return (
    <div class="drawing">
      {url ? (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a wide diagram is scrolled with the arrows
        <div class="diagram" tabIndex={0}>
          <img
            src={url}
            alt="A diagram; its source follows"
            onLoad={({ currentTarget: { style, naturalWidth } }) => {
              // The clamp is 0 while there is room for the least scale, and the larger size otherwise.
              const lacking = `(${naturalWidth * LEAST_SCALE}px - 100%) * 1000`;
              style.minWidth = `clamp(0px, ${lacking}, ${naturalWidth * SCROLLED_SCALE}px)`;
            }}
          />
        </div>
      ) : (
        <p class="hint">Drawing…</p>
      )}
      {url && <Enlarge url={url} what="the diagram" />}
      <details>
        <summary>Source</summary>
        <PlainCode source={source} />
      </details>
    </div>
  );
}

/** Mermaid derives these from the primary colour, and from a pale or dark one they all look alike. */
function seriesVariables(): Record<string, unknown> {
  const colours = Array.from({ length: 12 }, (_, at) => seriesColour(at));
  const [ink, ground, text] = ["#111316", colour("--bg-card"), colour("--fg")];
  const series = colours.flatMap((fill, at) => [
    ...[`pie${at + 1}`, `cScale${at}`, `git${at}`].map((name) => [name, fill]),
    ...[`cScaleLabel${at}`, `gitBranchLabel${at}`].map((name) => [name, ink]),
  ]);
  return {
    ...Object.fromEntries(series),
    pieOpacity: "1",
    pieStrokeColor: ground,
    pieOuterStrokeColor: ground,
    pieSectionTextColor: ink,
    pieTitleTextColor: text,
    pieLegendTextColor: text,
    radar: {
      axisColor: colour("--border"),
      graticuleColor: colour("--border"),
      curveOpacity: 0.25,
    },
    xyChart: { backgroundColor: "transparent", plotColorPalette: colours.join() },
  };
}

/** Mermaid asks for the full width, which would blow a small diagram up. */
function atNaturalSize(svg: string): string {
  const width = /viewBox="\S+ \S+ (\S+) /.exec(svg)?.[1];
  return width ? svg.replace('width="100%"', `width="${width}"`) : svg;
}
