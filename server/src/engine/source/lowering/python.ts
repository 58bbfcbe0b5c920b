import { type Code, field } from "./code";
import {
  assignment,
  at,
  block,
  declare,
  deferred,
  entry,
  exit,
  fields,
  type FileIndex,
  key,
  literal,
  type Lower,
  type Lowering,
  lowerWith,
  member,
  name,
  number,
  operator,
  parts,
  partsOfType,
  path,
  spanOf,
  statements,
  stringOf,
  typeIn,
  unknown,
} from "./lowering";
import { folderOf, foldersAbove, joinPath } from "./paths";
import type { ClassTerm, Entry, Form, FunctionTerm, Member, Parameter, Term, Typed } from "./terms";

const OPERATORS: Record<string, string> = { and: "&&", or: "||", is: "==", "is not": "!=" };

const first = (code: Code): Term => lower(parts(code)[0]);
const lowered = (code: Code, fieldName: string): Term => lower(field(code, fieldName));
const later = (code: Code | undefined): Term => (code ? deferred(code, () => lower(code)) : lower(code));
const call = (code: Code, callee: Term, ...args: Term[]): Term => at(code, { kind: "call", callee, args });

function stringIn(code: Code): Form {
  const [start, ...pieces] = parts(code).slice(0, -1);
  const prefix = start?.text.toLowerCase() ?? "";
  const terms = pieces.map((piece) =>
    piece.type === "interpolation"
      ? first(piece)
      : at(
          piece,
          stringOf(prefix.includes("f") ? piece.text.replace(/([{}])\1/g, "$1") : piece.text, {
            isRaw: prefix.includes("r"),
          }),
        ),
  );
  return terms.length === 1 && terms[0]?.kind === "literal" ? literal(terms[0].value) : operator("text", ...terms);
}

function docstringOf(definition: Code): string | undefined {
  const statement = field(definition, "body")?.firstNamedChild;
  const text = statement?.type === "expression_statement" && statement.firstNamedChild;
  const form = text && text.type === "string" ? stringIn(text) : undefined;
  return form?.kind === "literal" ? String(form.value) : undefined;
}

const typedBy = (type: Code | undefined): Typed =>
  type ? { type: typeIn(type), typeText: type.text, annotation: later(type) } : {};

function parameterOf(code: Code): Parameter[] {
  if (code.type.endsWith("separator")) return [];
  const [inner = code] = code.type === "typed_parameter" ? parts(code) : [field(code, "name")];
  if (inner.type.endsWith("splat_pattern"))
    return [{ target: first(inner), rest: inner.type.startsWith("list") ? "list" : "keywords" }];
  const fallback = field(code, "value");
  return [{ target: name(inner), ...typedBy(field(code, "type")), fallback: fallback && later(fallback) }];
}

function functionOf(code: Code, decorators: Term[] = [], { isMethod = false } = {}): FunctionTerm {
  const parameters = parts(field(code, "parameters")).flatMap(parameterOf);
  const self = isMethod ? parameters.shift()?.target : undefined;
  const body = later(field(code, "body"));
  const nameCode = field(code, "name");
  return at(code, {
    kind: "function",
    name: nameCode && key(nameCode),
    parameters,
    body: nameCode ? body : at(code, exit("return", body)),
    self: self?.kind === "name" ? self.name : undefined,
    returns: typeIn(field(code, "return_type")),
    doc: docstringOf(code),
    decorators,
  });
}

function membersOf(statement: Code): Member[] {
  const code =
    field(statement, "definition") ?? (statement.type === "expression_statement" ? parts(statement)[0] : statement);
  if (code?.type === "assignment") {
    const value = field(code, "right");
    return [
      {
        name: field(code, "left")?.text ?? "",
        value: value && later(value),
        ...typedBy(field(code, "type")),
        isStatic: true,
      },
    ];
  }
  if (code?.type !== "function_definition") return [];
  const decorators = partsOfType(statement, "decorator");
  const has = (pattern: RegExp): boolean => decorators.some(({ text }) => pattern.test(text));
  if (has(/\.setter$/)) return [];
  const value = {
    ...functionOf(code, decorators.map(first), { isMethod: !has(/^@staticmethod/) }),
    start: statement.startIndex,
  };
  return [
    { name: field(code, "name")?.text.replace(/^__init__$/, "constructor") ?? "", value, isGetter: has(/property$/) },
  ];
}

function classOf(code: Code, decorators: Term[]): ClassTerm {
  return at(code, {
    kind: "class",
    name: field(code, "name")?.text ?? "",
    bases: parts(field(code, "superclasses")).flatMap((base) =>
      base.type === "keyword_argument" ? [] : (typeIn(base) ?? []),
    ),
    members: parts(field(code, "body")).flatMap(membersOf),
    doc: docstringOf(code),
    decorators,
  });
}

function definitionOf(whole: Code): Form {
  const code = field(whole, "definition") ?? whole;
  const decorators = (): Term[] => partsOfType(whole, "decorator").map((decorator) => later(parts(decorator)[0]));
  const value =
    code.type === "class_definition"
      ? classOf(code, decorators())
      : deferred(whole, () => functionOf(code, decorators()));
  return declare(whole, lowered(code, "name"), value, "function");
}

function entryOf(code: Code): Entry {
  const keyword = field(code, "name");
  if (keyword) return entry(keyword, lowered(code, "value"));
  return code.type === "pair" ? { key: lowered(code, "key"), value: lowered(code, "value") } : { value: first(code) };
}

function callOf(code: Code): Form {
  const given = field(code, "arguments");
  const all = given?.type === "generator_expression" ? [given] : parts(given);
  const isKeyword = ({ type }: Code): boolean => type === "keyword_argument" || type === "dictionary_splat";
  return {
    kind: "call",
    callee: lowered(code, "function"),
    args: all.filter((part) => !isKeyword(part)).map(lower),
    keywords: all.filter(isKeyword).map(entryOf),
    brackets: spanOf(given),
  };
}

/** Lowers a comprehension to nested loops, which skip the items that its conditions reject. */
function comprehensionOf(code: Code): Term {
  const [body, ...clauses] = parts(code);
  let loops = 0;
  return clauses.reduceRight<Term>((inner, clause) => {
    if (clause.type === "if_clause")
      return at(clause, { kind: "if", test: first(clause), then: inner, otherwise: at(clause, exit("continue")) });
    const loop = at(code, {
      kind: "loop",
      target: lowered(clause, "left"),
      over: lowered(clause, "right"),
      body: inner,
    });
    return loops++ === 0 ? loop : call(code, at(code, { kind: "member", owner: loop, key: key(code, "flat") }));
  }, lower(body));
}

function comparisonOf(code: Code): Form | undefined {
  const [left, right, third] = parts(code).map(lower);
  const symbol = (field(code, "operators") ?? field(code, "operator"))?.type ?? "";
  if (!left || !right || third) return undefined;
  return symbol === "not in"
    ? operator("!", at(code, operator("in", left, right)))
    : operator(OPERATORS[symbol] ?? symbol, left, right);
}

function ifOf(code: Code, [next, ...others]: Code[]): Term {
  if (code.type === "else_clause") return lowered(code, "body");
  return at(code, {
    kind: "if",
    test: lowered(code, "condition"),
    then: later(field(code, "consequence")),
    otherwise: next && ifOf(next, others),
  });
}

function subscriptOf(code: Code): Form {
  const owner = lowered(code, "value");
  const index = field(code, "subscript");
  const indices = fields(code, "subscript");
  if (indices.length > 1)
    return { kind: "member", owner, key: at(code, { kind: "list", items: indices.map(lower), tuple: true }) };
  const bounds = index?.type === "slice" && /^(-?\d*):(-?\d*)$/.exec(index.text);
  if (!bounds) return { kind: "member", owner, key: lower(index) };
  const limits = bounds.slice(1).map((bound) => at(code, literal(bound ? Number(bound) : undefined)));
  return call(code, at(code, { kind: "member", owner, key: key(code, "slice") }), ...limits);
}

function importsOf(code: Code): Form {
  const from = field(code, "module_name")?.text;
  if (from && partsOfType(code, "wildcard_import").length > 0) return { kind: "import", from, everything: true };
  const bindings = fields(code, "name").map((imported) => {
    const alias = field(imported, "alias");
    const dotted = (field(imported, "name") ?? imported).text;
    const local = alias?.text ?? dotted.split(".")[0];
    const module = at(code, { kind: "import", from: from ?? (alias ? dotted : (local ?? "")) });
    return declare(code, name(imported, local), from ? path(code, ["", dotted], module) : module, "function");
  });
  return block(bindings);
}

function testsOf(pattern: Code): Term[] {
  if (pattern.type === "case_pattern" || pattern.type === "union_pattern") return parts(pattern).flatMap(testsOf);
  if (pattern.type !== "dotted_name") return [lower(pattern)];
  return pattern.namedChildCount > 1 ? [path(pattern, pattern.text.split("."))] : [];
}

function tryOf(code: Code): Form {
  const bodiesOf = (...types: string[]): Term[] =>
    partsOfType(code, ...types).map((clause) => lower(parts(clause).at(-1)));
  return {
    kind: "try",
    body: at(code, block([lowered(code, "body"), ...bodiesOf("else_clause")])),
    handlers: bodiesOf("except_clause", "except_group_clause"),
    always: bodiesOf("finally_clause"),
  };
}

const lower: Lower = lowerWith({
  "module block": (code) => statements(parts(code), lower),
  "expression_statement parenthesized_expression await as_pattern_target with_item type": first,
  generic_type: (code) => ({
    kind: "member",
    owner: first(code),
    key: at(code, { kind: "list", items: parts(parts(code)[1]).map(lower), tuple: true }),
  }),
  union_type: (code) => operator("|", ...parts(code).map(lower)),
  unary_operator: (code) => operator(code.text.charAt(0), first(code)),
  identifier: name,
  "true false": ({ type }) => literal(type === "true"),
  none: () => literal(null),
  "integer float": number,
  string: stringIn,
  concatenated_string: (code) => operator("text", ...parts(code).map(lower)),
  "list set tuple list_pattern tuple_pattern": (code) => ({ kind: "list", items: parts(code).map(lower) }),
  "expression_list pattern_list pair": (code) => ({ kind: "list", items: parts(code).map(lower), tuple: true }),
  "list_splat list_splat_pattern": (code) => ({ kind: "spread", value: first(code) }),
  dictionary: (code) => ({ kind: "object", entries: parts(code).map(entryOf) }),
  "list_comprehension set_comprehension generator_expression": comprehensionOf,
  dictionary_comprehension: (code) => call(code, name(code, "dict"), comprehensionOf(code)),
  attribute: (code) => member(lowered(code, "object"), field(code, "attribute")),
  subscript: subscriptOf,
  call: callOf,
  "binary_operator boolean_operator comparison_operator": comparisonOf,
  not_operator: (code) => operator("!", first(code)),
  conditional_expression: (code) => {
    const [then, test, otherwise] = parts(code);
    return { kind: "if", test: lower(test), then: lower(then), otherwise: lower(otherwise) };
  },
  assignment: (code) =>
    field(code, "right") && declare(code, lowered(code, "left"), later(field(code, "right")), "function"),
  augmented_assignment: (code) => assignment(code, lowered(code, "left"), lowered(code, "right")),
  named_expression: (code) => declare(code, lowered(code, "name"), lowered(code, "value"), "function"),
  as_pattern: (code) => declare(code, lowered(code, "alias"), first(code), "function"),
  "function_definition class_definition decorated_definition": definitionOf,
  lambda: (code) => functionOf(code),
  if_statement: (code) => ifOf(code, fields(code, "alternative")),
  match_statement: (code) => ({
    kind: "switch",
    subject: lowered(code, "subject"),
    cases: parts(field(code, "body")).map((clause) => ({
      tests: partsOfType(clause, "case_pattern").flatMap(testsOf),
      body: later(field(clause, "consequence")),
    })),
  }),
  for_statement: (code) => ({
    kind: "loop",
    target: lowered(code, "left"),
    over: lowered(code, "right"),
    body: lowered(code, "body"),
  }),
  while_statement: (code) => ({ kind: "loop", over: unknown(code), body: lowered(code, "body") }),
  with_statement: (code) =>
    /^(contextlib\.)?suppress\(/.test(parts(code)[0]?.text ?? "")
      ? { kind: "try", body: lowered(code, "body"), handlers: [at(code, block([]))], always: [] }
      : block(parts(code).map(lower)),
  try_statement: tryOf,
  return_statement: (code) => exit("return", first(code)),
  raise_statement: (code) => exit("throw", first(code)),
  break_statement: () => exit("break"),
  continue_statement: () => exit("continue"),
  "import_statement import_from_statement": importsOf,
});

/** A package without an `__init__.py` is given the path that the file would have. */
function moduleAt(base: string, files: FileIndex): string | undefined {
  if (files.has(`${base}.py`)) return `${base}.py`;
  return files.filesIn(base).some((file) => file.endsWith(".py")) ? joinPath(base, "__init__.py") : undefined;
}

function resolve(specifier: string, from: string, files: FileIndex): string | undefined {
  const dots = /^\.*/.exec(specifier)?.[0].length ?? 0;
  const relative = specifier.slice(dots).replaceAll(".", "/");
  if (dots > 0) return moduleAt(joinPath(foldersAbove(from)[dots - 1] ?? "", relative), files);
  return foldersAbove(from)
    .filter((folder) => folder === "" || relative.includes("/") || !files.has(`${folder}/__init__.py`))
    .flatMap((folder) => [joinPath(folder, relative), joinPath(folder, "src", relative)])
    .map((base) => moduleAt(base, files))
    .find((found) => found !== undefined && found !== from);
}

export const pythonLowering: Lowering = {
  lower,
  resolve,
  submodule: (module, parent, files) =>
    parent.endsWith("__init__.py") ? moduleAt(joinPath(folderOf(parent), module), files) : undefined,
  visibility: "file",
  conventions: {
    declaresBy: "decorator",
    arguments: "parameters",
    keys: "keywords",
    literals: { plain: "dict", typed: "dict" },
    wrapsResults: true,
  },
  declares: /^[ \t]+(?:async )?def (\w+)/gm,
};
