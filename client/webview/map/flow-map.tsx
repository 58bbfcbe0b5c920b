import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { REF_PREFIX } from "../../../server/src/engine/flow/tool-ref";
import type { FlowMap, FlowPath } from "../../../server/src/engine/paths/model";
import {
  cutByServer,
  describeCut,
  describeWidth,
  exampleOf,
  NO_PATHS,
  NOT_ENFORCED,
  placesOf,
} from "../../../server/src/engine/paths/phrases";
import { count, visible } from "../../../server/src/engine/wording";
import { Icon, Said } from "../parts";
import { Diagram } from "./diagram";

const STATUS = {
  open: { icon: "untrusted", word: "Open" },
  asked: { icon: "ask", word: "Asked" },
  stopped: { icon: "trusted", word: "Stopped" },
} as const;
const PLACES = ["Input", "Read", "Sink"];

interface Props {
  map: FlowMap;
  /** Takes a path's number, from 0, and the ref at each of its places. */
  makeSession: (path: number, refs: string[]) => void;
}

function Chooser({ map, path, makeSession }: Props & { path: FlowPath }): VNode {
  const [refs, setRefs] = useState(exampleOf(map, path).map(({ ref }) => ref));
  return (
    <div class="chooser">
      {placesOf(map, path).map((members, place) => (
        <label>
          <span class="muted">{PLACES[place]}</span>
          <select value={refs[place]} onChange={({ currentTarget }) => setRefs(refs.with(place, currentTarget.value))}>
            {members.map(({ ref }) => (
              <option value={ref}>{visible(ref.slice(REF_PREFIX.length))}</option>
            ))}
          </select>
        </label>
      ))}
      <button onClick={() => makeSession(map.paths.indexOf(path), refs)}>Make a session</button>
    </div>
  );
}

export function FlowMapView({ map, makeSession }: Props): VNode {
  const [number, setNumber] = useState(0);
  const { title, enforced, paths, cut } = map;
  const selected = paths[number] ?? paths[0];
  return (
    <article class="map">
      <h1>Flows of {title}</h1>
      <p class="tally">{enforced ? "From untrusted input, through private data, to a sink." : NOT_ENFORCED}</p>
      <Diagram map={map} selected={selected} choose={(path) => setNumber(paths.indexOf(path))} />
      <h2>Paths</h2>
      {paths.length === 0 && <p>{NO_PATHS}</p>}
      <ol class="paths">
        {paths.map((path, index) => (
          <li class={path.status}>
            <button aria-expanded={path === selected} onClick={() => setNumber(index)}>
              <span class="badge">
                <Icon name={STATUS[path.status].icon} />
                {STATUS[path.status].word}
              </span>
              <span class="code">
                {exampleOf(map, path)
                  .map(({ name }) => name)
                  .join(" → ")}
              </span>
              <span class="muted">{describeWidth(map, path)}</span>
            </button>
            {path.why.map((sentence) => (
              <Said sentence={{ ...sentence, from: undefined }} />
            ))}
            {path === selected && (
              <Chooser key={JSON.stringify(path)} map={map} path={path} makeSession={makeSession} />
            )}
          </li>
        ))}
      </ol>
      {cut.tools.length > 0 && (
        <>
          <h2>What to remove</h2>
          <p>{describeCut(map)}</p>
          {cutByServer(map).map(([server, names]) => (
            <details open={cut.tools.length <= 12}>
              <summary>
                {server}: {count(names.length, "tool")}
              </summary>
              <p class="code muted">{names.join(", ")}</p>
            </details>
          ))}
        </>
      )}
    </article>
  );
}
