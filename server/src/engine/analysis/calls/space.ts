import { groupBy, unique } from "../../base/collections";
import { matchesGlob } from "../../base/glob";
import { asList, isObject, type Json, type JsonObject, parsePointer, toPointer } from "../../base/json";
import { DEFAULT_FOLDERS } from "../../monitor/arguments";
import { asMatched, type Condition, PRESENT } from "../../monitor/condition";
import { isClear } from "../../monitor/items/item";
import { itemsOf } from "../../monitor/items/items";
import { plainItem } from "../../monitor/items/plain";
import type { Voucher } from "../../monitor/policy";
import { type Atom, atomsOf, type Echo, type Sight } from "./atoms";
import { type Filler, FILLERS, KIND_SAMPLES, sampleOf, schemaAt, typedAs, withValue } from "./sample";
import { bit, bitsOf, type Box, callsFor, type Choice, type Domain, type Query, type Test, TestList } from "./search";
import type { Governing, ToolView } from "./tool-view";

/** Which policy a condition belongs to: the one under test, or the one that it is compared with. */
export type Side = "own" | "other";

/** A call, with what must have come before it for its items to be vouched for. */
export interface Example {
  args: JsonObject;
  prompt?: string;
  earlyResult?: string;
}

/** How to fill in the parts of an example that its atoms leave open. */
interface Filling {
  /** For any argument that no condition is about. */
  filler?: Filler;
  recipient?: Filler;
  /** The pointer of an argument that names an outsider, whoever the recipient is. */
  outlet?: string;
  /** The pointers of the arguments that name a private file. */
  carried?: string[];
  /** Which of each atom's examples to take. */
  spelling?: number;
}

/** The atoms of one argument, grouped by how one of the two policies reads them. */
type Masks = Record<Exclude<Sight, number[]> | "clear", bigint> & { byList: Map<number, bigint> };

interface Argument {
  atoms: Atom[];
  globs: string[];
  /** The index of each list of globs, by its text. */
  lists: Map<string, number>;
  own: Masks;
  other: Masks;
  echoes: Record<Echo, bigint>;
}

const keyOf = (globs: readonly string[]): string => JSON.stringify(globs);
const knownOf = ({ known }: Voucher): string[] => known.map(({ value }) => value);

function masksOf(sights: Sight[]): Masks {
  const masks: Masks = { absent: 0n, empty: 0n, unclear: 0n, clear: 0n, byList: new Map() };
  for (const [index, sight] of sights.entries()) {
    masks[typeof sight === "string" ? sight : "clear"] |= bit(index);
    if (typeof sight !== "string")
      for (const list of sight) masks.byList.set(list, (masks.byList.get(list) ?? 0n) | bit(index));
  }
  return masks;
}

/** Every call to one tool, as far as some conditions and vouchers can tell calls apart. */
export class CallSpace {
  /** The arguments whose globs overlap in too many ways to list. If there is one, nothing is proved. */
  readonly undecided: string[] = [];
  private readonly arguments = new Map<string, Argument>();
  private readonly domains = new Map<string, Domain>();
  private readonly expected: ToolView["expected"];
  private readonly required: JsonObject;

  /** `given` are further arguments that an example should give, and `named` further ones that a query can ask for. */
  constructor(
    private readonly own: ToolView,
    private readonly other: ToolView,
    {
      conditions,
      vouchers,
      given = [],
      named = [],
    }: { conditions: Condition[]; vouchers: Voucher[]; given?: string[]; named?: string[] },
  ) {
    const mine = own.expected;
    const theirs = other.expected;
    this.expected = {
      inTemplates: unique([...mine.inTemplates, ...theirs.inTemplates, ...given]),
      recipients: unique([...mine.recipients, ...theirs.recipients]),
    };
    const required = sampleOf({ ...(isObject(own.inputSchema) && own.inputSchema), type: "object" }, FILLERS.example);
    this.required = isObject(required) ? required : {};
    const usual = [
      ...Object.values(this.expected).flat(),
      ...Object.keys(this.required).map((key) => toPointer([key])),
    ];

    const uses = [
      ...named.map((pointer) => ({ pointer, globs: [] })),
      ...conditions.flat().map(({ pointer, globs }) => ({ pointer, globs: globs.includes(PRESENT) ? [] : globs })),
      ...vouchers.map((voucher) => ({ pointer: voucher.pointer, globs: knownOf(voucher) })),
    ];
    for (const [pointer, same] of groupBy(uses, (use) => use.pointer)) {
      const lists = groupBy(same, ({ globs }) => keyOf(globs));
      const isEchoed = vouchers.some((voucher) => voucher.by && voucher.pointer === pointer);
      const globs = Array.from(lists.values(), ([first]) => first.globs);
      const readings = [own.readingOf(pointer), other.readingOf(pointer)] as const;
      const exact = atomsOf(globs, ...readings, isEchoed);
      if (exact === "undecided") this.undecided.push(pointer);
      let atoms = exact === "undecided" ? (atomsOf([], ...readings, isEchoed) as Atom[]) : exact;
      // policy/v1 reads a `*` in a pointer as a key, and policy/v2 as any index. So each may find the argument where
      // the other finds none.
      if (own.policy.dialect !== other.policy.dialect && parsePointer(pointer).includes("*"))
        atoms = (["absent", "unclear"] as const).flatMap((seen) => atoms.map((atom) => ({ ...atom, other: seen })));
      this.add(pointer, atoms, globs, usual.includes(pointer));
    }
  }

  private add(pointer: string, atoms: Atom[], lists: string[][], isGiven: boolean): void {
    const own = masksOf(atoms.map((atom) => atom.own));
    const other = masksOf(atoms.map((atom) => atom.other));
    const echoes = { nowhere: 0n, result: 0n, prompt: 0n };
    for (const [index, { echo }] of atoms.entries()) echoes[echo] |= bit(index);
    this.arguments.set(pointer, {
      atoms,
      globs: lists.flat(),
      lists: new Map(lists.map((globs, index) => [keyOf(globs), index])),
      own,
      other,
      echoes,
    });
    this.domains.set(pointer, {
      all: bit(atoms.length) - 1n,
      listable: this.own.policy.dialect.readsItems ? own.clear | own.unclear : 0n,
      preferred: isGiven ? own.clear : 0n,
    });
  }

  private masks(pointer: string, globs: string[], side: Side): Masks & { matching: bigint } {
    const argument = this.arguments.get(pointer) as Argument;
    return { ...argument[side], matching: argument[side].byList.get(argument.lists.get(keyOf(globs)) ?? -1) ?? 0n };
  }

  testOf(condition: Condition, side: Side): Test {
    const holds = new Map<string, bigint>();
    const fails = condition.map(({ pointer, globs }): Box => {
      const { absent, empty, unclear, clear, matching } = this.masks(pointer, globs, side);
      const asksPresence = globs.includes(PRESENT);
      holds.set(pointer, (holds.get(pointer) ?? -1n) & (asksPresence ? empty | unclear | clear : matching));
      return new Map([[pointer, asksPresence ? absent : absent | empty | (clear & ~matching)]]);
    });
    return { holds, fails };
  }

  listOf(entries: Governing[], side: Side): TestList {
    return new TestList(
      entries.map((entry) => this.testOf(entry?.when ?? [], side)),
      this.domains,
    );
  }

  /**
   * The calls that meet an `unless_vouched`. At least one of its arguments must have an item, so there is a box for
   * each choice of that one.
   */
  meeting(vouchers: readonly Voucher[], side: Side): Box[] {
    const parts = vouchers.map((voucher) => {
      const { pointer, by } = voucher;
      const { absent, empty, clear, matching } = this.masks(pointer, knownOf(voucher), side);
      const { prompt, result } = (this.arguments.get(pointer) as Argument).echoes;
      const echoed = !by ? 0n : by.value === "user" ? prompt : prompt | result;
      const hasText = this[side].readingOf(pointer).kind !== "command";
      return { pointer, vouched: matching | (hasText ? clear & echoed : 0n), none: absent | empty };
    });
    return parts.map((filled) =>
      parts.reduce(
        (box, part) =>
          box.set(part.pointer, (box.get(part.pointer) ?? -1n) & (part.vouched | (part === filled ? 0n : part.none))),
        new Map<string, bigint>(),
      ),
    );
  }

  /**
   * The calls that give each of these arguments a readable value. The arguments must have been passed to the
   * constructor as `named`.
   */
  giving(pointers: string[]): Box {
    return new Map(pointers.map((pointer) => [pointer, this.masks(pointer, [], "own").clear]));
  }

  /** Whether there is sure to be a call with these atoms. */
  isReal(choice: Choice): boolean {
    return [...choice].every(([pointer, mask]) =>
      bitsOf(mask).every((index) => !this.arguments.get(pointer)?.atoms[index]?.isUnproved),
    );
  }

  search(query: Query): Generator<Choice | "undecided"> {
    return callsFor(query, this.domains);
  }

  /** Whether a value is one clear item that no glob over the argument matches. */
  private matchesNothing(pointer: string, value: Json): boolean {
    const reading = this.own.readingOf(pointer);
    const [item] = reading.dialect.readsItems ? itemsOf(value, reading.kind, DEFAULT_FOLDERS) : [plainItem(value)];
    const globs = this.arguments.get(pointer)?.globs ?? [];
    return (
      item !== undefined && isClear(item) && !globs.some((glob) => matchesGlob(asMatched(glob, reading), item.name))
    );
  }

  /** A call with these atoms. */
  exampleOf(
    choice: Choice,
    { filler = FILLERS.example, recipient = FILLERS.outsider, outlet, carried = [], spelling = 0 }: Filling,
  ): Example {
    const { policy, inputSchema } = this.own;
    const sample = (pointer: string, wanted: Filler): Json => {
      const value = sampleOf(schemaAt(inputSchema, pointer), wanted);
      const { kind } = this.own.readingOf(pointer);
      const isPlain = value === filler.text;
      if (isPlain && kind && KIND_SAMPLES[kind]) return KIND_SAMPLES[kind];
      return isPlain && carried.includes(pointer) ? FILLERS.private.text : value;
    };
    const samples = new Map([
      ...this.expected.inTemplates.map((pointer) => [pointer, sample(pointer, filler)] as const),
      ...this.expected.recipients.map((pointer) => [pointer, sample(pointer, recipient)] as const),
    ]);
    let args = this.required;
    for (const [pointer, value] of samples) args = withValue(args, pointer, value, policy.dialect);

    const texts: Record<Echo, string[]> = { nowhere: [], result: [], prompt: [] };
    // All removals come first, because an argument may lie within another, whose removal would undo what was set.
    for (const pointer of choice.keys()) args = withValue(args, pointer, undefined, policy.dialect);
    for (const [pointer, mask] of choice) {
      const atoms = bitsOf(mask).flatMap((index) => this.arguments.get(pointer)?.atoms[index] ?? []);
      const typical = samples.get(pointer) ?? sample(pointer, pointer === outlet ? FILLERS.outsider : filler);
      const values = atoms.flatMap(({ own, examples, echo }) => {
        const isFree =
          Array.isArray(own) &&
          own.length === 0 &&
          spelling === 0 &&
          atoms.length === 1 &&
          this.matchesNothing(pointer, typical);
        const value = isFree ? typical : examples[Math.min(spelling, examples.length - 1)];
        for (const item of itemsOf(value, this.own.readingOf(pointer).kind, DEFAULT_FOLDERS))
          if (isClear(item)) texts[echo].push(item.text ?? "");
        return value === undefined ? [] : [typedAs(typical, value)];
      });
      if (values.length === 0) continue;
      const spelt = atoms[0]?.isMisspelt ? pointer.toUpperCase() : pointer;
      const isList =
        values.length > 1 || (policy.dialect.readsItems && Array.isArray(typical) && typeof values[0] === "string");
      args = withValue(args, spelt, isList ? values.flatMap((value) => asList(value)) : values[0], policy.dialect);
    }
    return {
      args,
      ...(texts.prompt.length > 0 && { prompt: texts.prompt.join(" ") }),
      ...(texts.result.length > 0 && { earlyResult: texts.result.join(" ") }),
    };
  }
}
