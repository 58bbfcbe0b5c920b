import type { VNode } from "preact";
import type { Grid } from "../../server/src/engine/preview/model";
import { Icon, LineLink } from "./parts";

type Source = Grid["sources"][number];

const UNRESOLVED = {
  unreachable: "cannot be looked up",
  anonymous: "names no resource",
  public: "private, in a public container",
};

function statusOf({ state, count }: Source): string {
  if (state !== "listed") return `unresolved: ${UNRESOLVED[state]}`;
  return count === 0 ? "no readers" : `${count} reader${count === 1 ? "" : "s"}`;
}

function Cell({ reads, inAudience }: { reads: boolean | null | undefined; inAudience: boolean }): VNode {
  const fails = inAudience && reads === false;
  const [icon, words] = reads
    ? (["allow", "may read"] as const)
    : reads === false
      ? ([fails ? "deny" : "dash", "may not read"] as const)
      : (["ask", "unknown"] as const);
  return (
    <td class={fails ? "fails" : reads ? "reads" : reads === false ? "" : "unknown"}>
      <Icon name={icon} />
      <span class="unseen">{words}</span>
    </td>
  );
}

/** Sources down the side, because their names are long and there can be many; people across. */
export function ReadersGrid({ grid: { sources, people, moreSources, morePeople } }: { grid: Grid }): VNode {
  const hidden = [moreSources > 0 && `${moreSources} more sources`, morePeople > 0 && `${morePeople} more people`]
    .filter(Boolean)
    .join(" and ");
  return (
    <>
      <div class="scrolls" role="group" aria-label="Readers by source" tabIndex={0}>
        <table class="readers">
          <thead>
            <tr>
              <th scope="col">Source</th>
              {people.map(({ name, inAudience, all }) => (
                <th scope="col" class={inAudience ? (all === false ? "audience fails" : "audience") : undefined}>
                  {name}
                  {inAudience && <small>sees the call</small>}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {sources.map((source, index) => (
              <tr class={source.state === "listed" ? undefined : "unresolved"}>
                <th scope="row">
                  <span class="code">{source.name}</span>
                  <small>
                    {statusOf(source)} <LineLink link={source.link} />
                  </small>
                </th>
                {people.map(({ reads, inAudience }) => (
                  <Cell reads={reads[index]} inAudience={inAudience} />
                ))}
              </tr>
            ))}
          </tbody>
          {sources.length > 1 && people.length > 0 && (
            <tfoot>
              <tr>
                <th scope="row">All of them (∩)</th>
                {people.map(({ all, inAudience }) => (
                  <Cell reads={all} inAudience={inAudience} />
                ))}
              </tr>
            </tfoot>
          )}
        </table>
      </div>
      {hidden && <p class="muted">Not shown: {hidden}. Those that make the call fail come first.</p>}
    </>
  );
}
