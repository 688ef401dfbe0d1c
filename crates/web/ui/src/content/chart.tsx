import { useSignal } from "@preact/signals";
import type { ChartConfiguration, ChartData, Chart as ChartJs } from "chart.js";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { colour, mode } from "../theme.ts";
import { DrawError } from "./code.tsx";
import { loadLibrary } from "./library.ts";
import { seriesColour } from "./series-colours.ts";
import { ScrollingTable } from "./table.tsx";

const SLICED = ["pie", "doughnut", "polarArea"];

export function Chart({ source }: { source: string }): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const error = useSignal<unknown>(undefined);
  const isRound = useSignal(false);
  const data = useSignal<ChartData | undefined>(undefined);

  useEffect(() => {
    const draw = async (): Promise<ChartJs | undefined> => {
      const config: ChartConfiguration = JSON.parse(source);
      if (!config?.data?.datasets?.length) throw new Error("it has no data.datasets");
      const Chart = await loadLibrary<typeof ChartJs>("chart.js", "Chart");
      if (!canvas.current) return undefined;
      Chart.defaults.color = colour("--fg-muted");
      Chart.defaults.set("scale.grid", { color: colour("--border-muted") });
      Chart.defaults.set("elements.arc", { borderColor: colour("--bg-card") });
      Chart.defaults.font.family = getComputedStyle(canvas.current).fontFamily;
      Chart.defaults.set("scales.radialLinear", {
        angleLines: { color: colour("--border-muted") },
        pointLabels: { color: colour("--fg-muted") },
        ticks: { showLabelBackdrop: false, maxTicksLimit: 6, z: 1 },
      });
      colourSeries(config);
      isRound.value = [...SLICED, "radar"].includes(config.type);
      const options = { ...config.options, animation: false as const, maintainAspectRatio: false };
      const chart = new Chart(canvas.current, { type: config.type, data: config.data, options });
      data.value = config.data;
      return chart;
    };
    const drawn = draw().catch((cause) => {
      error.value = cause;
    });
    return () => void drawn.then((chart) => chart?.destroy());
  }, [source, mode.value]);

  if (error.value) return <DrawError what="chart" error={error.value} source={source} />;
  return (
    <div class="drawing">
      <div class={isRound.value ? "canvas round-chart" : "canvas"}>
        <canvas ref={canvas} role="img" aria-label="A chart; its data follows" />
      </div>
      {data.value && (
        <details>
          <summary>Data</summary>
          <DataTable data={data.value} />
        </details>
      )}
    </div>
  );
}

/** Chart.js has seven colours, and gives none once the model has named any. */
function colourSeries({ type, data: { datasets } }: ChartConfiguration): void {
  for (const [at, set] of datasets.entries()) {
    if (SLICED.includes(type)) {
      const own = Array.isArray(set.backgroundColor) ? set.backgroundColor : [];
      const slices = Object.keys(Object(set.data));
      if (new Set(own).size < slices.length)
        set.backgroundColor = slices.map((_, at) => seriesColour(at));
    } else {
      const isFilled = type === "radar" || ("fill" in set && set.fill);
      const own = datasets.length === 1 && !isFilled ? colour("--accent") : undefined;
      set.borderColor ??= set.backgroundColor ?? own ?? seriesColour(at);
      set.backgroundColor ??= own ?? seriesColour(at, isFilled ? 0.25 : 1);
    }
  }
}

function DataTable({ data: { labels = [], datasets } }: { data: ChartData }): VNode {
  const valueText = (value: unknown): string =>
    typeof value === "object" ? JSON.stringify(value) : String(value ?? "");
  // Chart.js also takes an object, whose keys are the labels.
  const columns = datasets.map(({ data }) => new Map(Object.entries(Object(data))));
  const keys = [...new Set(columns.flatMap((column) => [...column.keys()]))];
  const isListed = datasets.every(({ data }) => Array.isArray(data));
  const label = (key: string): unknown =>
    isListed ? (labels[Number(key)] ?? Number(key) + 1) : key;
  return (
    <ScrollingTable>
      <thead>
        <tr>
          <td />
          {datasets.map((set, at) => (
            <th key={at}>{valueText(set.label ?? "Value")}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {keys.map((key) => (
          <tr key={key}>
            <th>{valueText(label(key))}</th>
            {columns.map((column, at) => (
              <td key={at}>{valueText(column.get(key))}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </ScrollingTable>
  );
}
