import { anyPattern } from "../../base/patterns";
import { classOf, memberOf, type ProjectEvaluation } from "./members";
import { concatenate, contains, truthValue } from "./operators";
import {
  ABSENT,
  type Arguments,
  type Call,
  derivedFrom,
  either,
  entriesOf,
  isExact,
  isNothing,
  itemsOf,
  type List,
  type ObjectValue,
  optionsOf,
  positional,
  scalar,
  type Scalar,
  stringIn,
  textOf,
  truthOf,
  UNKNOWN,
  type Value,
} from "./values";

/** The parts of the five standard libraries with which programs build names, tables and lists. */

type Method<Self, Runner = ProjectEvaluation> = (
  self: Self,
  args: [Value, ...Value[]],
  evaluator: Runner,
  given: Arguments,
) => Value | undefined;

/** Makes a table of methods. A key may list several names, and case and underscores do not count. */
export function table<Self, Runner = ProjectEvaluation>(
  methods: Record<string, Method<Self, Runner>>,
): (name: string) => Method<Self, Runner> | undefined {
  const byName = new Map(
    Object.entries(methods).flatMap(([names, method]) => names.split(" ").map((name) => [plainKey(name), method])),
  );
  return (name) => byName.get(plainKey(name));
}

/** `readOnlyHint`, `ReadOnlyHint` and `read_only_hint` are the same key. */
export const plainKey = (name: string): string => name.replaceAll("_", "").toLowerCase();

const results = (list: List, callback: Value, evaluator: ProjectEvaluation): Value[] =>
  entriesOf(list).map(([index, item]) => evaluator.call(callback, positional(item, index)));
const flatten = ({ items, exact }: Pick<List, "items" | "exact">, { heap }: ProjectEvaluation): List =>
  heap.list(
    items.flatMap(optionsOf).flatMap((item) => (item.kind === "list" ? item.items : item)),
    { exact: exact && items.every(isExact) },
  );

const listMethod = table<List>({
  "map select forEach": (list, [callback], evaluator) =>
    evaluator.heap.list(results(list, callback, evaluator), { exact: list.exact }),
  "flatMap selectMany": (list, [callback], evaluator) =>
    flatten({ ...list, items: results(list, callback, evaluator) }, evaluator),
  "flat flatten": (list, _, evaluator) => flatten(list, evaluator),
  "concat chain union": (list, args, evaluator) => flatten({ items: [list, ...args], exact: true }, evaluator),
  "filter where": (list, [test], evaluator) => {
    const truths = results(list, test, evaluator).map(truthOf);
    return evaluator.heap.list(
      list.items.filter((_, index) => truths[index] !== false),
      { exact: list.exact && !truths.includes(undefined) },
    );
  },
  "find firstOrDefault": (list, [test], evaluator) => {
    const truths = results(list, test, evaluator).map(truthOf);
    return list.items[truths.indexOf(true)] ?? UNKNOWN;
  },
  "some any": (list, [test], evaluator) => {
    const found = results(list, test, evaluator);
    return truthValue(
      list.exact && found.every((value) => truthOf(value) !== undefined) ? found.some(truthOf) : undefined,
      found,
    );
  },
  reduce: (list, [callback, first = UNKNOWN], evaluator) =>
    list.items.reduce((sum, item) => evaluator.call(callback, positional(sum, item)), first),
  "includes has contains": (list, [item]) => contains(list, item),
  "push append add unshift": (list, _, { heap }, { args }) => (heap.append(list, args), list),
  "extend addRange update": (list, [more], { heap }) => (
    heap.append(list, itemsOf(more), { exact: isExact(more) }),
    list
  ),
  "pop shift splice remove delete discard retain clear": (list) => ((list.exact = false), UNKNOWN),
  "sort toSorted sorted orderBy reverse values copy clone iter intoIter cloned collect toVec toList toArray": (
    list,
    _,
    { heap },
  ) => heap.list(list.items, { exact: list.exact }),
  slice: (list, _, { heap }) => heap.list(list.items, { exact: false }),
  join: (list, [separator]) =>
    list.exact
      ? concatenate(
          list.items.flatMap((item, index) =>
            index > 0 ? [isNothing(separator) ? scalar(",") : separator, item] : item,
          ),
        )
      : undefined,
});

const pairs = (value: Value, { heap }: ProjectEvaluation): List =>
  heap.list(
    entriesOf(value).map((pair) => heap.tuple(pair)),
    { exact: isExact(value) },
  );

const dictionaryMethod = table<ObjectValue>({
  "get pop getValueOrDefault": (object, [key, fallback], evaluator) => {
    const found = evaluator.index(object, key);
    return fallback ? either(optionsOf(found).map((option) => (option === ABSENT ? fallback : option))) : found;
  },
  "set insert add": (object, [key, value = UNKNOWN], evaluator) => (evaluator.store(object, key, value), object),
  setdefault: (object, [key, value = UNKNOWN], evaluator) => {
    if (evaluator.index(object, key) === ABSENT) evaluator.store(object, key, value);
    return evaluator.index(object, key);
  },
  update: (object, [more], evaluator, { keywords }) => {
    for (const source of [more, evaluator.heap.object(keywords)]) evaluator.spreadInto(object, source);
    return ABSENT;
  },
  "has containsKey": (object, [key]) => contains(object, key),
  keys: (object, _, { heap }) => heap.list(itemsOf(object), { exact: isExact(object) }),
  values: (object, _, { heap }) =>
    heap.list(
      entriesOf(object).map(([, value]) => value),
      { exact: isExact(object) },
    ),
  "items entries iter": (object, _, evaluator) => pairs(object, evaluator),
  forEach: (object, [callback], evaluator) =>
    evaluator.heap.list(entriesOf(object).map(([key, value]) => evaluator.call(callback, positional(value, key)))),
  "copy clone": (object, _, { heap }) =>
    heap.object(object.members, { rest: object.rest, origins: new Map(object.origins) }),
});

/** Fills the placeholders of `"%s"`, `"{}"` or `"{name}"`. */
function format(template: Value, args: Value[], keywords?: Map<string, Value>): Value {
  const rest = [...args];
  const pieces = textOf(template).split(/(%[svdq]|\{\w*\})/);
  const fill = (piece: string): Value =>
    (/^\{\w/.test(piece) ? (keywords?.get(piece.slice(1, -1)) ?? args[Number(piece.slice(1, -1))]) : rest.shift()) ??
    UNKNOWN;
  return concatenate(
    pieces.map((piece, index) =>
      index % 2 === 1 ? fill(piece) : scalar(piece, template.kind === "scalar" ? template.at : undefined),
    ),
  );
}

/** Makes a method from a function of known strings. Its result keeps the place of the string that it was called on. */
const onText =
  (compute: (text: string, ...args: string[]) => string | boolean): Method<Scalar> =>
  (self, _, __, { args }) =>
    args.every((value) => value.kind === "scalar")
      ? { ...self, value: compute(textOf(self), ...args.map(textOf)), isComputed: true }
      : undefined;
const trimStart = (text: string, letters = " \n"): string =>
  text.slice(
    Math.max(
      [...text].findIndex((letter) => !letters.includes(letter)),
      0,
    ),
  );

const stringMethod = table<Scalar>({
  "lower toLowerCase toLower toLowerInvariant": onText((text) => text.toLowerCase()),
  "upper toUpperCase toUpper toUpperInvariant": onText((text) => text.toUpperCase()),
  isupper: onText((text) => text !== text.toLowerCase() && text === text.toUpperCase()),
  "trim strip trimSpace": onText((text) => text.trim()),
  lstrip: onText(trimStart),
  "startsWith hasPrefix": onText((text, prefix = "") => text.startsWith(prefix)),
  "endsWith hasSuffix": onText((text, suffix = "") => text.endsWith(suffix)),
  "includes contains": onText((text, part = "") => text.includes(part)),
  "removeprefix trimPrefix": onText((text, prefix = "") =>
    text.startsWith(prefix) ? text.slice(prefix.length) : text,
  ),
  "removesuffix trimSuffix": onText((text, suffix = "") =>
    text.endsWith(suffix) ? text.slice(0, text.length - suffix.length) : text,
  ),
  slice: onText((text, from, to) => text.slice(Number(from), to ? Number(to) : undefined)),
  "replace replaceAll": (self, [old, replacement = UNKNOWN]) => {
    const pieces = textOf(self).split(textOf(old));
    return old.kind === "scalar"
      ? concatenate(pieces.flatMap((piece, index) => [...(index > 0 ? [replacement] : []), scalar(piece, self.at)]))
      : undefined;
  },
  split: (self, [separator], { heap }) =>
    stringIn(separator)
      ? heap.list(
          textOf(self)
            .split(textOf(separator))
            .map((piece) => scalar(piece, self.at)),
        )
      : undefined,
  join: (self, [list], evaluator, given) =>
    list.kind === "list" ? listMethod("join")?.(list, [self], evaluator, given) : undefined,
  format: (self, _, __, { args, keywords }) => format(self, args, keywords),
});

function dictionaryOf(source: Value, evaluator: ProjectEvaluation, { keywords }: Arguments): Value {
  const object = evaluator.heap.object();
  if (source.kind !== "list") evaluator.spreadInto(object, source);
  else
    for (const pair of source.items)
      evaluator.store(object, memberOf(evaluator, pair, "0"), memberOf(evaluator, pair, "1"));
  for (const [key, value] of keywords) object.members.set(key, value);
  return object;
}

const libraryFunction = table<undefined>({
  "Object.entries enumerate": (_, [value], evaluator) => pairs(value, evaluator),
  "Object.keys Array.from Set list set frozenset tuple sorted slices.Clone": (_, [value], { heap }) =>
    heap.list(itemsOf(value), { exact: isExact(value) }),
  "Object.values": (_, [value], { heap }) =>
    heap.list(
      entriesOf(value).map(([, held]) => held),
      { exact: isExact(value) },
    ),
  "Object.assign": (_, [target, ...sources], evaluator) => {
    if (target.kind === "object") for (const source of sources) evaluator.spreadInto(target, source);
    return target;
  },
  "Object.fromEntries Map dict HashMap.new HashMap.from": (_, [source], evaluator, given) =>
    dictionaryOf(source, evaluator, given),
  "Vec.new": (_, __, { heap }) => heap.list([]),
  append: (_, [list, ...more], { heap }) => heap.list([...itemsOf(list), ...more], { exact: isExact(list) }),
  "slices.Concat itertools.chain": (_, lists, evaluator) => flatten({ items: lists, exact: true }, evaluator),
  "slices.Contains": (_, [list, item = UNKNOWN]) => contains(list, item),
  len: (_, [value]) => (value.kind === "list" && value.exact ? scalar(value.items.length) : derivedFrom([value])),
  "Boolean bool": (_, [value]) => truthValue(truthOf(value), [value]),
  "fmt.Sprintf format_ string.Format": (_, [template, ...args]) => format(template, args),
  getattr: (_, [owner, key = UNKNOWN], evaluator) => evaluator.index(owner, key),
  type: (_, [value]) => classOf(value),
  "inspect.getdoc": (_, [value], evaluator) => memberOf(evaluator, value, "__doc__"),
  "ptr.Deref": (_, [value, fallback = UNKNOWN]) => (isNothing(value) ? fallback : value),
  "labelwright/labels.failClosed": (_, [handler]) =>
    handler.kind === "function" ? { ...handler, failsClosed: true } : undefined,
  "typing.cast": (_, [, value]) => value,
  "functools.partial": (_, [callee, ...args], __, { keywords }) =>
    callee.kind === "function" ? { ...callee, bound: { args, keywords } } : undefined,
  "dataclasses.field": (_, __, evaluator, { keywords }) =>
    keywords.get("default") ?? evaluator.call(keywords.get("default_factory") ?? UNKNOWN, positional()),
});

const WRAPS_OR_CONVERTS = /^(Some|Ok|Parameters|String|str|string|new|json|Promise\.(all|resolve))$/;
const COPIES = /^(structuredClone|Object\.freeze)$|\.deepcopy$/;
const MAKES_POINTER = /\b(Arc|Rc|Box|Cow|String)\.(new|from|Borrowed|Owned)$|([pP]tr|\bptr\.\w+|\.Bool)$/;
const SERIALIZES = /(JSON\.stringify|json\.(dumps|Marshal)|\.Serialize)$/;
const MAKES_BODY = /\b((bytes|strings)\.New(Reader|Buffer\w*)|StringContent)$/;
const PREPARES_TEXT = /(\.dedent|\.cleandoc|sqlalchemy\.text|\bgql|shlex\.split)$/;
/** Functions whose result says no more and no less than their first argument. */
const RETURNS_ARGUMENT = anyPattern([WRAPS_OR_CONVERTS, COPIES, MAKES_POINTER, SERIALIZES, MAKES_BODY, PREPARES_TEXT]);

const CONVERTS = /^(into|to_?string|to_owned|as_(str|ref|deref|object)|cloned?|trim|strip|encode|model_dump)$/;
const UNWRAPS = /^(unwrap\w*|expect|ok_or\w*|map_err|bind|ConfigureAwait|GetArguments)$/;
/** Methods whose result says no more and no less than the value that they are called on. */
const RETURNS_RECEIVER = anyPattern([CONVERTS, UNWRAPS], "i");

export const padded = ({ args: [first = ABSENT, ...rest] }: Arguments): [Value, ...Value[]] => [first, ...rest];

/** Returns nothing unless the method is a built-in one of the receiver. */
export function callBuiltInMethod(
  evaluator: ProjectEvaluation,
  receiver: Value,
  name: string,
  given: Arguments,
): Value | undefined {
  const args = padded(given);
  if (receiver.kind === "list")
    return listMethod(name)?.(receiver, args, evaluator, given) ?? (RETURNS_RECEIVER.test(name) ? receiver : undefined);
  if (receiver.kind === "function" && name === "bind")
    return { ...receiver, self: receiver.self ?? args[0], bound: positional(...args.slice(1)) };
  if (receiver.kind === "function" && name === "call")
    return evaluator.call({ ...receiver, self: args[0] }, positional(...args.slice(1)));
  const result =
    receiver.kind === "object" && !receiver.type
      ? dictionaryMethod(name)?.(receiver, args, evaluator, given)
      : receiver.kind === "scalar" && typeof receiver.value === "string"
        ? stringMethod(name)?.(receiver, args, evaluator, given)
        : undefined;
  return (
    result ??
    (RETURNS_RECEIVER.test(name) && receiver.kind !== "namespace" && !(receiver.kind === "unknown" && receiver.external)
      ? receiver
      : undefined)
  );
}

/** Returns nothing unless the call is of a function in a standard library that is modelled. */
export function callBuiltInFunction(evaluator: ProjectEvaluation, call: Call): Value | undefined {
  const { path, external } = call.callee;
  if (!external) return undefined;
  const args = padded(call);
  const [wrapped] = path === "functools.wraps()" ? (call.callee.call?.args ?? []) : [];
  if (wrapped?.kind === "unknown" && args[0].kind === "function") return { ...args[0], wrapsUnknown: wrapped };
  if (wrapped?.kind === "function" && args[0].kind === "function")
    return { ...args[0], wraps: wrapped.wraps ?? wrapped };
  if (RETURNS_ARGUMENT.test(path)) return args[0];
  // Go's string functions are the other languages' methods.
  if (path.startsWith("strings."))
    return callBuiltInMethod(
      evaluator,
      args[0],
      call.method.replace("TrimSpace", "trim"),
      positional(...args.slice(1)),
    );
  return libraryFunction(path.replace(/^std\.\w+\./, ""))?.(undefined, args, evaluator, call);
}
