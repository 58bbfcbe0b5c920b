import type { VNode } from "preact";
import type { FlowMap, FlowPath, Group } from "../../../server/src/engine/paths/model";
import { ROLE_NAMES } from "../../../server/src/engine/paths/phrases";
import { count } from "../../../server/src/engine/wording";

const PITCH = 74;
const ROLES = ["input", "read", "sink"] as const;
const SIDES = ["inputs", "reads", "sinks"] as const;

interface Props {
  map: FlowMap;
  selected?: FlowPath;
  choose: (path: FlowPath) => void;
}

/** The edges between two neighbouring columns. A path's edges meet halfway, so that they stay few. */
function Wires({ map, selected, columns, from }: Omit<Props, "choose"> & { columns: number[][]; from: 0 | 1 }): VNode {
  const [left = [], right = []] = columns.slice(from);
  const y = (column: number[], group: number): number => (column.indexOf(group) + 0.5) * PITCH;
  const curvesOf = (path: FlowPath): string => {
    const [starts, ends] = [
      path[SIDES[from]].map((group) => y(left, group)),
      path[SIDES[from + 1] ?? "sinks"].map((group) => y(right, group)),
    ];
    const hub = [...starts, ...ends].reduce((sum, one) => sum + one, 0) / (starts.length + ends.length);
    return [
      ...starts.map((start) => `M0 ${start}C25 ${start} 25 ${hub} 50 ${hub}`),
      ...ends.map((end) => `M50 ${hub}C75 ${hub} 75 ${end} 100 ${end}`),
    ].join("");
  };
  const height = Math.max(left.length, right.length) * PITCH;
  return (
    <svg
      class="wires"
      viewBox={`0 0 100 ${height}`}
      preserveAspectRatio="none"
      style={{ height: `${height}px` }}
      aria-hidden="true"
    >
      {map.paths.map((path) => (
        <path d={curvesOf(path)} class={`${path.status} ${path === selected ? "chosen" : ""}`} />
      ))}
    </svg>
  );
}

/** Groups of tools in three columns. Choosing a group chooses the worst path through it. */
export function Diagram({ map, selected, choose }: Props): VNode {
  const columns = ROLES.map((role) => map.groups.flatMap((group, index) => (group.role === role ? [index] : [])));
  return (
    <section class="diagram" aria-label="Map">
      {ROLES.map((role, place) => (
        <>
          {place > 0 && <Wires map={map} selected={selected} columns={columns} from={place === 1 ? 0 : 1} />}
          <div>
            <h2>{ROLE_NAMES[role]}</h2>
            {columns[place]?.map((index) => {
              const { server, about, members } = map.groups[index] as Group;
              const holds = (path: FlowPath): boolean => path[SIDES[place] ?? "sinks"].includes(index);
              const worst = map.paths.find(holds);
              const names = members.map(({ name }) => name).join(", ");
              return (
                <button
                  class={`group ${worst?.status ?? ""}`}
                  aria-pressed={selected !== undefined && holds(selected)}
                  aria-disabled={!worst}
                  title={`${about}: ${names}`}
                  onClick={() => worst && choose(worst)}
                >
                  <span>
                    <strong>{server}</strong> <span class="muted">{count(members.length, "tool")}</span>
                  </span>
                  <span>{about}</span>
                  <span class="code muted">{names}</span>
                </button>
              );
            })}
            {columns[place]?.length === 0 && <p class="muted">None</p>}
          </div>
        </>
      ))}
    </section>
  );
}
