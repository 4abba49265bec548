import type { Answer, Point } from "../../api/types";
import { headline, originOf, yearAt } from "../../lib/figures";
import { capital, joined, rounded } from "../../lib/format";
import { useTrail } from "../../viewer/trail";
import "./Chart.css";

const ASPECTS = ["company", "label", "period"] as const;
const MOST_COLUMNS = 6;

/** A chart for each unit, as bars of different units cannot be compared. */
export const Charts = ({ answer }: { answer: Answer }) =>
  [...new Set(answer.series.map((point) => point.unit))]
    .map((unit) => answer.series.filter((point) => point.unit === unit))
    .filter((series) => series.length > 1)
    .map((series) => <Chart key={series[0]?.unit} series={series} answer={answer} />);

/** Columns for a few periods, and otherwise bars. Both start from zero. */
function Chart({ series, answer }: { series: Point[]; answer: Answer }) {
  const { citations } = answer;
  const { open } = useTrail();
  const [first] = series as [Point];
  const varying = ASPECTS.filter((aspect) => series.some((point) => point[aspect] !== first[aspect]));
  const isOverTime = varying.join() === "period" && series.length <= MOST_COLUMNS;
  const values = series.map((point) => Number(point.value));
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const share = (length: number) => `${(100 * length) / (high - low || 1)}%`;
  const shown = rounded(
    series.map((point) => point.value),
    first.unit,
  );
  const words = [answer.text, ...answer.steps].join("\n");
  const common = ASPECTS.filter((aspect) => !varying.includes(aspect));

  return (
    <figure className={isOverTime ? "chart columns" : "chart bars"}>
      <figcaption>{joined(...common.map((aspect) => capital(first[aspect] ?? "")))}</figcaption>
      <div>
        {series.map((point, position) => {
          const value = Number(point.value);
          const [start, length] = [share(Math.min(value, 0) - low), share(Math.abs(value))];
          const figure = headline({ value: point.value, text: words });
          const at = Math.max(0, originOf(figure, answer, yearAt(point.period ?? "")));
          return (
            <button type="button" key={position} onClick={() => citations.length && open({ leads: citations, at })}>
              <span className="name">{capital(joined(...varying.map((aspect) => point[aspect])))}</span>
              <span className="track">
                <i
                  className={value < 0 ? "negative" : undefined}
                  style={isOverTime ? { bottom: start, height: length } : { left: start, width: length }}
                />
                <span className="zero" style={isOverTime ? { bottom: share(-low) } : { left: share(-low) }} />
              </span>
              <b>{shown[position]}</b>
            </button>
          );
        })}
      </div>
    </figure>
  );
}
