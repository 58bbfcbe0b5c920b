import { groupBy, unique, uniqueBy } from "../../base/collections";
import { PRESENT } from "../../monitor/condition";
import { pointersIn } from "../../monitor/template";
import { isTrusted, resourcesOf } from "../calls/resources";
import { ALWAYS, type Box, type Choice, NEVER, type Query, type TestList } from "../calls/search";
import { CallSpace } from "../calls/space";
import type { Governing, ToolView } from "../calls/tool-view";

const FIELDS = ["returns", "sends", "carries", "privileged", "forbidden", "ask"] as const;
type Field = (typeof FIELDS)[number];
type Avoid = Query["avoids"][number];

/** A call, and the entry that it was sought for. */
export interface Found {
  choice: Choice;
  entry: Governing;
  /** True if the call stands for many entries with different resources, so that its own resource means nothing. */
  isForMany: boolean;
}

/**
 * Entries that name different resources each get a call of their own, up to this many. Beyond that, one call stands for
 * all.
 */
const MOST_RESOURCES = 8;

/** The monitor gives these arguments, and each says who is at the other end of an action. */
const DESTINATION_FACTS = ["/remote", "/forge", "/typed", "/understood"];

/**
 * Whether an entry lists particular hosts, addresses or commands. Its `sends` then describes those, and is no mistake
 * about the tool as a whole.
 */
export function namesDestinations(entry: Governing, view: ToolView): boolean {
  const when = entry?.when ?? [];
  if (
    view.policy.byActions &&
    view.callee.serverName === "" &&
    when.some(({ pointer }) => DESTINATION_FACTS.includes(pointer))
  )
    return true;
  return when.some(
    ({ pointer, globs }) =>
      ["url", "address", "command"].includes(view.readingOf(pointer).kind ?? "") &&
      globs.every((glob) => glob !== PRESENT && /[^*?.@ ]/.test(glob.replace(/\[.*\]/s, ""))),
  );
}

/** For each way in which a policy can treat a tool, finds the calls that the policy hinders least. */
export class FurthestCalls {
  readonly space: CallSpace;
  /** False once a search has given up, in which case a call that is hindered less may have been missed. */
  isComplete: boolean;
  private readonly fields: Record<Field, { entries: Governing[]; list: TestList }>;
  private readonly trustByTemplate = new Map<string | undefined, Map<boolean, string | undefined>>();
  /** How much each call is hindered: the index of the first attempt in `furthest` that found it. */
  private readonly obstacles = new WeakMap<Choice, number>();

  /** `outlets` are the tool's arguments that name recipients. A search can require a call to give them. */
  constructor(
    private readonly view: ToolView,
    outlets: string[],
  ) {
    const entries = unique(FIELDS.flatMap((field) => view.governing(field)));
    const carried = unique(entries.flatMap((entry) => pointersIn(entry?.carries?.value ?? "")));
    this.space = new CallSpace(view, view, {
      conditions: entries.flatMap((entry) =>
        [entry, ...(entry?.returns?.private_when ?? [])].map((holder) => holder?.when ?? []),
      ),
      vouchers: entries.flatMap((entry) => entry?.privileged?.unless_vouched ?? []),
      named: [...outlets, ...carried],
    });
    this.isComplete = this.space.undecided.length === 0;
    this.fields = Object.fromEntries(
      FIELDS.map((field) => [
        field,
        { entries: view.governing(field), list: this.space.listOf(view.governing(field), "own") },
      ]),
    ) as typeof this.fields;
  }

  /** For each integrity that an entry's results can have (true for trusted), a resource that gives it. */
  trustOf(entry: Governing): Map<boolean, string | undefined> {
    const template = entry?.returns?.resource?.value;
    let trust = this.trustByTemplate.get(template);
    if (!trust) {
      const resources = resourcesOf(template, [this.view]);
      trust =
        resources === "undecided"
          ? new Map([true, false].map((trusted) => [trusted, undefined]))
          : new Map(resources.toReversed().map((resource) => [isTrusted(this.view, template, resource), resource]));
      this.trustByTemplate.set(template, trust);
    }
    return trust;
  }

  /**
   * A call for each kind of result that the tool can have. Each brings as little else into the context, and sends as
   * little, as it can.
   */
  forResults(): Found[] {
    const { view, space } = this;
    const conditionsOf = (entry: Governing): Box[][] =>
      (entry?.returns?.private_when ?? []).flatMap(({ when }) =>
        when.length > 0 ? [space.testOf(when, "own").fails] : [],
      );
    const reaching = (...reaches: string[]): Avoid[] => [
      this.avoiding("sends", (entry) => !reaches.includes(view.reachOf(entry))),
    ];
    const quietly = (query: Query): Choice[] =>
      [reaching("none"), reaching("none", "resource", "recipients"), []].flatMap((more) =>
        this.furthest({ ...query, avoids: [...query.avoids, ...more] }),
      );
    const shapeOf = (entry: Governing): unknown => [
      view.levelOf(entry),
      [...this.trustOf(entry).keys()].sort(),
      (entry?.returns?.private_when ?? []).map(({ has, when }) => [has?.value, when.length > 0]),
    ];
    return this.classesOf("returns", (entry) => entry?.returns?.resource?.value, shapeOf).flatMap(
      ({ indexes, ...about }) => {
        const isOther = (index: number): boolean => !indexes.has(index);
        const alone = this.avoiding("returns", (_, index) => isOther(index));
        const plainly = this.avoiding("returns", (entry, index) => isOther(index) || conditionsOf(entry));
        // Some entries are reached only by a list of values, which takes other entries too. These tolerate such
        // entries, the most harmless first.
        const company = [
          this.avoiding("returns", (entry, index) => isOther(index) && view.levelOf(entry) === "private"),
          this.avoiding("returns", (entry, index) => isOther(index) && !this.trustOf(entry).has(true)),
          this.avoiding("returns", () => false),
        ];
        const excepted = [...indexes].flatMap((index) =>
          conditionsOf(this.fields.returns.entries[index]).map((unless) => ({ index, unless })),
        );
        const choices = [
          ...[plainly, alone].flatMap((avoid) => quietly({ avoids: [avoid] })),
          ...this.acrossEntries(excepted, (takes) =>
            quietly({ takes: { ...takes, list: this.fields.returns.list }, avoids: [] }),
          ),
          ...(this.hasConditions("returns")
            ? company.flatMap((avoid) =>
                this.taking("returns", indexes, (takes) => quietly({ takes, avoids: [avoid] })),
              )
            : []),
        ];
        return distinct(choices).map((choice) => ({ choice, ...about }));
      },
    );
  }

  /** The calls for a sink: for each kind of audience. They give each argument of `outlets`. */
  forAudiences(outlets: string[] = [], takes?: Query["takes"], avoids: Avoid[] = []): Found[] {
    const { view } = this;
    const shapeOf = (entry: Governing): unknown => [
      view.reachOf(entry),
      entry?.sends?.recipients.map(({ pointer }) => pointer),
      namesDestinations(entry, view),
    ];
    const within = this.space.giving(outlets);
    return this.classesOf("sends", (entry) => entry?.sends?.resource?.value, shapeOf).flatMap(
      ({ indexes, ...about }) => {
        const alone = this.furthest({
          within,
          takes,
          avoids: [...avoids, this.avoiding("sends", (_, index) => !indexes.has(index))],
        });
        const inCompany =
          takes || !this.hasConditions("sends")
            ? []
            : this.taking("sends", indexes, (own) => this.furthest({ within, takes: own, avoids }));
        return distinct([...alone, ...inCompany]).map((choice) => ({ choice, ...about }));
      },
    );
  }

  /** The calls that carry something, for each kind of audience. */
  forCarrying(outlets: string[] = []): Found[] {
    const pointersOf = (entry: Governing): string[] | undefined => entry?.carries && pointersIn(entry.carries.value);
    return this.classesOf("carries", () => undefined, pointersOf).flatMap(({ indexes, entry }) => {
      const pointers = pointersOf(entry);
      const { list } = this.fields.carries;
      return pointers
        ? this.acrossEntries([...indexes], (index) =>
            this.forAudiences([...pointers, ...outlets], { list, index, unless: [] }),
          )
        : [];
    });
  }

  /** The calls that give the file argument at `pointer`, but take no entry whose `carries` covers that file. */
  forCarryingUnchecked(pointer: string, covers: (template: string) => boolean): Found[] {
    const checked = this.avoiding("carries", (entry) => entry?.carries !== undefined && covers(entry.carries.value));
    return this.forAudiences([pointer], undefined, [checked]);
  }

  private hasConditions(field: Field): boolean {
    return this.fields[field].entries.length > 1;
  }

  /** The entries of a field, in groups that say the same. */
  private classesOf(
    field: Field,
    templateOf: (entry: Governing) => string | undefined,
    shapeOf: (entry: Governing) => unknown,
  ): (Omit<Found, "choice"> & { indexes: Set<number> })[] {
    const { entries } = this.fields[field];
    const isForMany = unique(entries.map(templateOf)).length > MOST_RESOURCES;
    const keyOf = (entry: Governing): string => {
      const template = templateOf(entry);
      return JSON.stringify([shapeOf(entry), isForMany && template !== undefined ? pointersIn(template) : template]);
    };
    const groups = groupBy(entries.keys(), (index) => keyOf(entries[index]));
    return Array.from(groups.values(), (indexes) => ({
      indexes: new Set(indexes),
      entry: entries[indexes[0]],
      isForMany,
    }));
  }

  private avoiding(field: Field, unwanted: (entry: Governing, index: number) => Box[][] | boolean): Avoid {
    const { entries, list } = this.fields[field];
    return {
      list,
      unwanted(index) {
        const answer = unwanted(entries[index], index);
        return answer === true ? ALWAYS : answer || NEVER;
      },
    };
  }

  private taking(field: Field, indexes: Set<number>, find: (takes: Query["takes"]) => Choice[]): Choice[] {
    return this.acrossEntries([...indexes], (index) => find({ list: this.fields[field].list, index, unless: [] }));
  }

  /**
   * Searches once for each option. Of the calls that are hindered equally and reach the same audiences, one is kept.
   */
  private acrossEntries<T, R extends Choice | Found>(options: T[], find: (option: T) => R[]): R[] {
    const keyOf = (result: R): string => {
      const choice = result instanceof Map ? (result as Choice) : (result as Found).choice;
      return JSON.stringify([
        this.obstacles.get(choice),
        unique(
          this.fields.sends.list.takenBy(choice).map((index) => this.view.reachOf(this.fields.sends.entries[index])),
        ),
      ]);
    };
    return uniqueBy(options.flatMap(find), keyOf);
  }

  /**
   * The least hindered call that meets a query: if possible one that an untrusted context may make, else one that asks,
   * else any.
   */
  private furthest(query: Query): Choice[] {
    const privileged = (tolerated?: "ask"): Avoid =>
      this.avoiding("privileged", (entry) => {
        const privilege = this.view.privilegeOf(entry);
        return (
          privilege !== undefined &&
          privilege.decision !== tolerated && [this.space.meeting(privilege.vouchers ?? [], "own")]
        );
      });
    const permitted = this.avoiding("forbidden", (entry) => entry?.forbidden?.value === true);
    const unasked = this.avoiding("ask", (entry) => entry?.ask !== undefined && entry.ask.value !== "never");
    for (const [rank, more] of [
      [permitted, privileged(), unasked],
      [permitted, privileged()],
      [permitted, privileged("ask")],
      [permitted],
      [],
    ].entries()) {
      const [choice] = this.space.search({ ...query, avoids: [...query.avoids, ...more] });
      if (choice === "undecided") this.isComplete = false;
      else if (choice) {
        if (!this.space.isReal(choice)) this.isComplete = false;
        this.obstacles.set(choice, rank);
        return [choice];
      }
    }
    return [];
  }
}

function distinct(choices: Choice[]): Choice[] {
  return uniqueBy(choices, (choice) => Array.from(choice.values(), (mask) => mask.toString(32)).join());
}
