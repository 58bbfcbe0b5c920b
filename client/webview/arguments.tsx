import type { VNode } from "preact";
import type { ArgumentView, ItemView, VouchingView } from "../../server/src/engine/analysis/preview/model";
import { describeDoubt, VOUCHING_WORDS } from "../../server/src/engine/analysis/preview/phrases";
import { Icon, LineLink, Name, Quoted, StepLink } from "./parts";

function Vouching({ vouching }: { vouching: VouchingView }): VNode {
  const lacking = vouching.by === "nothing";
  const isQuoted = vouching.by === "prompt" || vouching.by === "result";
  return (
    <div class={lacking ? "remark ask" : "remark allow"}>
      <Icon name={lacking ? "dash" : "allow"} />
      <div>
        {VOUCHING_WORDS[vouching.by]} {vouching.by === "known" && <mark class="code">{vouching.glob}</mark>}
        {isQuoted && <StepLink step={vouching.step} />} <LineLink link={vouching.link} />
        {isQuoted && (
          <blockquote>
            <Quoted words={vouching.words} />
          </blockquote>
        )}
      </div>
    </div>
  );
}

function Doubt({ clause }: { clause: string }): VNode {
  return (
    <dd class="remark ask">
      <Icon name="ask" />
      <div>{describeDoubt(clause)}</div>
    </dd>
  );
}

function Item({ item }: { item: ItemView }): VNode {
  if (item.type === "unclear") return <Doubt clause={item.unclear} />;
  return (
    <dd>
      <bdi class="code">{item.name || '""'}</bdi>
      {item.vouching && <Vouching vouching={item.vouching} />}
    </dd>
  );
}

/** Each argument that the policy looked at, with the items that it read and what vouches for them. */
export function Arguments({ read }: { read: ArgumentView[] }): VNode {
  return (
    <dl class="arguments">
      {read.map(({ name, kind, items, moreItems, doubt }) => (
        <div>
          <dt>
            <span class="code">
              <Name text={name} />
            </span>{" "}
            {kind && kind !== name && <small>{kind}</small>}
          </dt>
          {items.map((item) => (
            <Item item={item} />
          ))}
          {items.length === 0 && <dd class="muted">no items</dd>}
          {moreItems > 0 && <dd class="muted">and {moreItems} more</dd>}
          {doubt && <Doubt clause={doubt} />}
        </div>
      ))}
    </dl>
  );
}
