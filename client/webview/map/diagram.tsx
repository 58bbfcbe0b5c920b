import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { FlowMap, FlowPath } from "../../../server/src/engine/analysis/flow-map/model";
import { ROLE_NAMES } from "../../../server/src/engine/analysis/flow-map/phrases";
import { count } from "../../../server/src/engine/base/wording";

const COLUMNS = [
  { role: "input", side: "inputs" },
  { role: "read", side: "reads" },
  { role: "sink", side: "sinks" },
] as const;
type Side = (typeof COLUMNS)[number]["side"];
const MOST_NAMED = 3;

interface Props {
  map: FlowMap;
  selected?: FlowPath;
  choose: (path: FlowPath) => void;
}

/** Cards are as tall as their text, so the wires are drawn to where the cards turn out to be. */
interface Layout {
  height: number;
  /** The middle of each group's card, from the top of the diagram. */
  middles: Map<number, number>;
}

function measure(diagram: HTMLElement): Layout {
  const cards = [...diagram.querySelectorAll<HTMLElement>("[data-group]")];
  return {
    height: diagram.offsetHeight,
    middles: new Map(cards.map((card) => [Number(card.dataset.group), card.offsetTop + card.offsetHeight / 2])),
  };
}

/**
 * The edges between two neighbouring columns. A path's edges meet at one point halfway, instead of joining every pair
 * of cards.
 */
function Wires({ map, selected, layout, sides }: Omit<Props, "choose"> & { layout: Layout; sides: Side[] }): VNode {
  const curvesOf = (path: FlowPath): string => {
    const [starts = [], ends = []] = sides.map((side) => path[side].map((group) => layout.middles.get(group) ?? 0));
    const hub = [...starts, ...ends].reduce((sum, one) => sum + one, 0) / (starts.length + ends.length);
    return [
      ...starts.map((start) => `M0 ${start}C25 ${start} 25 ${hub} 50 ${hub}`),
      ...ends.map((end) => `M50 ${hub}C75 ${hub} 75 ${end} 100 ${end}`),
    ].join("");
  };
  return (
    <div class="wires" aria-hidden="true">
      <svg viewBox={`0 0 100 ${layout.height}`} preserveAspectRatio="none">
        {map.paths.map((path) => (
          <path d={curvesOf(path)} class={`${path.status} ${path === selected ? "chosen" : ""}`} />
        ))}
      </svg>
    </div>
  );
}

function Column({ map, selected, choose, role, side }: Props & (typeof COLUMNS)[number]): VNode {
  const cards = map.groups.flatMap(({ server, about, members, ...group }, index) => {
    if (group.role !== role) return [];
    const worst = map.paths.find((path) => path[side].includes(index));
    const isOnSelected = selected?.[side].includes(index) ?? false;
    const names = members.map(({ name }) => name);
    return (
      <button
        class={`group ${(isOnSelected ? selected : worst)?.status ?? ""}`}
        data-group={index}
        aria-pressed={isOnSelected}
        aria-disabled={!worst}
        title={names.join(", ")}
        onClick={() => worst && choose(worst)}
      >
        <span>
          <strong>{server}</strong> <span class="muted">{count(members.length, "tool")}</span>
        </span>
        <span>{group.isCarrier ? `${about}, with what it carries` : about}</span>
        {names.slice(0, MOST_NAMED).map((name) => (
          <span class="code muted">{name}</span>
        ))}
        {names.length > MOST_NAMED && <span class="muted">and {names.length - MOST_NAMED} more</span>}
      </button>
    );
  });
  return (
    <div>
      <h3>{ROLE_NAMES[role]}</h3>
      {cards.length > 0 ? cards : <p class="muted">None</p>}
    </div>
  );
}

/** Groups of tools in three columns, or one above the other where it is narrow. Choosing a group chooses its worst path. */
export function Diagram(props: Props): VNode {
  const diagram = useRef<HTMLElement>(null);
  const [layout, setLayout] = useState<Layout>({ height: 0, middles: new Map() });
  useLayoutEffect(() => {
    const element = diagram.current as HTMLElement;
    const observer = new ResizeObserver(() => setLayout(measure(element)));
    observer.observe(element);
    return () => observer.disconnect();
  }, [props.map]);

  return (
    <section class="diagram" aria-label="Map" ref={diagram}>
      {COLUMNS.map((column, place) => (
        <>
          {place > 0 && (
            <Wires {...props} layout={layout} sides={COLUMNS.slice(place - 1, place + 1).map(({ side }) => side)} />
          )}
          <Column {...props} {...column} />
        </>
      ))}
    </section>
  );
}
