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
  hasToken,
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
  statements,
  stringOf,
  typeIn,
  unknown,
} from "./lowering";
import { joinPath } from "./paths";
import { type Form, type FunctionTerm, nameIn, type Parameter, type Primitive, type Term } from "./terms";

const first = (code: Code): Term => lower(parts(code)[0]);
const lowered = (code: Code, fieldName: string): Term => lower(field(code, fieldName));
const later = (code: Code | undefined): Term => (code ? deferred(code, () => lower(code)) : lower(code));
const tuple = (code: Code, items: Term[]): Term =>
  items.length === 1 && items[0] ? items[0] : at(code, { kind: "list", items, tuple: true });

function parametersOf(code: Code): Parameter[] {
  const names = fields(code, "name").map((part) => name(part));
  const rest = code.type.startsWith("variadic") ? "list" : undefined;
  return (names.length > 0 ? names : [name(code, "_")]).map((target) => ({
    target,
    type: typeIn(field(code, "type")),
    typeText: field(code, "type")?.text,
    rest,
  }));
}

function functionOf(code: Code, self?: string): FunctionTerm {
  const nameCode = field(code, "name");
  const result = field(code, "result");
  return at(code, {
    kind: "function",
    name: nameCode && key(nameCode),
    parameters: parts(field(code, "parameters")).flatMap(parametersOf),
    body: later(field(code, "body")),
    self,
    returns: typeIn(result?.type === "parameter_list" ? field(parts(result)[0], "type") : result),
  });
}

function methodOf(code: Code): Form {
  const [receiver] = parts(field(code, "receiver")).flatMap(parametersOf);
  const members = [{ name: field(code, "name")?.text ?? "", value: functionOf(code, nameIn(receiver?.target)) }];
  return { kind: "class", name: nameIn(receiver?.type) ?? "", bases: [], members, isExtension: true };
}

function typeOf(code: Code): Form | undefined {
  const nameCode = field(code, "name") ?? code;
  const type = field(code, "type");
  if (type?.type === "interface_type") return undefined;
  const declared = type?.type === "struct_type" ? parts(parts(type)[0]) : [];
  const isEmbedded = (part: Code): boolean => !field(part, "name");
  return declare(
    code,
    name(nameCode),
    at(code, {
      kind: "class",
      name: nameCode.text,
      bases: declared.filter(isEmbedded).flatMap((part) => typeIn(field(part, "type")) ?? []),
      members: declared.flatMap((part) =>
        fields(part, "name").map(({ text }) => ({
          name: text,
          type: typeIn(field(part, "type")),
          typeText: field(part, "type")?.text,
          tag: field(part, "tag")?.text,
        })),
      ),
    }),
  );
}

/** The elements of a slice or map may leave their type out, so it is handed down. */
function compositeOf(body: Code, type: Code | undefined): Term {
  const elementType = field(type, "element") ?? field(type, "value");
  const element = (code: Code | undefined): Term => {
    const [inner] = parts(code);
    return inner?.type === "literal_value" ? compositeOf(inner, elementType) : lower(inner);
  };
  const elements = parts(body);
  if (field(type, "element") || elements.some((part) => part.type === "literal_element"))
    return at(body, { kind: "list", items: elements.map(element) });
  const isMap = type?.type === "map_type";
  // The official SDK's `Meta` is a map. mcp-go's is a struct with two fields.
  const isMeta =
    /\bMeta$/.test(type?.text ?? "") &&
    !/^(AdditionalFields|ProgressToken):/m.test(elements.map(({ text }) => text).join("\n"));
  const entries = elements.map((pair) => {
    const [keyCode = pair, value] = parts(pair);
    return isMap || isMeta || keyCode.text.startsWith('"')
      ? { key: element(keyCode), value: element(value) }
      : entry(keyCode, element(value));
  });
  return at(body, { kind: "object", entries, type: isMap ? undefined : typeIn(type) });
}

function emptyValueOf(code: Code, type: Code | undefined): Term {
  if (type?.type === "slice_type") return at(code, { kind: "list", items: [] });
  return at(code, { kind: "object", entries: [], type: type?.type === "map_type" ? undefined : typeIn(type) });
}

const ZERO_VALUES: Record<string, Primitive> = { bool: false, string: "", error: null };

function zeroOf(code: Code, type: Code | undefined): Term | undefined {
  return type && type.text in ZERO_VALUES ? at(code, literal(ZERO_VALUES[type.text])) : undefined;
}

function variablesOf(code: Code): Form {
  const value = field(code, "value");
  const type = field(code, "type");
  const isScalar = !type || /^(string|bool|u?int\d*|float\d+|error|any)$/.test(type.text);
  const initial = isScalar
    ? at<Form>(code, { kind: "unknown", parts: [], zero: zeroOf(code, type) })
    : type.type === "pointer_type"
      ? unknown(code, typeIn(type))
      : emptyValueOf(code, type);
  const names = fields(code, "name").map(lower);
  return declare(
    code,
    tuple(code, names),
    value
      ? later(value)
      : tuple(
          code,
          names.map(() => initial),
        ),
  );
}

function callOf(code: Code): Form {
  const callee = field(code, "function");
  const args = parts(field(code, "arguments"));
  if (callee?.text === "panic") return exit("throw");
  if (callee?.text === "new" && args[0]?.text === "bool") return literal(false);
  if (callee?.text === "make") return emptyValueOf(code, args[0]);
  // The grammar reads the type argument in `f[T](x)` as an index.
  const isGeneric =
    callee?.type === "index_expression" &&
    /^(\w+\.)?[A-Z]|^(string|bool|int\d*|float64|any)$/.test(field(callee, "index")?.text ?? "");
  const called = isGeneric ? field(callee, "operand") : callee;
  // In `WithInputSchema[T]()`, the type is all that is given, so it counts as the argument.
  const type = isGeneric ? field(callee, "index") : parts(field(code, "type_arguments"))[0];
  const isOfType = type !== undefined && args.length === 0 && called?.text.endsWith("Schema");
  return {
    kind: "call",
    callee: lower(called),
    args: isOfType ? [typeIn(parts(type).length === 1 ? parts(type)[0] : type) ?? lower(type)] : args.map(lower),
  };
}

function withInitializer(code: Code, form: Form): Form {
  return block([lowered(code, "initializer"), at(code, form)]);
}

function switchOf(code: Code): Form {
  const isByValue = code.type === "expression_switch_statement";
  const cases = parts(code)
    .filter(({ type }) => type.endsWith("_case"))
    .map((clause) => ({
      tests: isByValue ? parts(field(clause, "value")).map(lower) : [unknown(clause)],
      body: later(partsOfType(clause, "statement_list")[0]),
    }));
  return withInitializer(code, {
    kind: "switch",
    subject: field(code, "value") ? lowered(code, "value") : at(code, literal(true)),
    cases,
  });
}

function loopOf(code: Code): Form {
  const [range] = partsOfType(code, "range_clause");
  const body = lowered(code, "body");
  if (!range) return { kind: "loop", over: unknown(code), body };
  const target = at(range, { kind: "list", items: parts(field(range, "left")).map(lower) });
  return { kind: "loop", target, over: lowered(range, "right"), body, entries: true };
}

function importOf(code: Code): Form {
  const from = field(code, "path")?.text.slice(1, -1) ?? "";
  const local = field(code, "name")?.text ?? /(\w+)(?:[/.]v\d+|-go)?$/.exec(from.replace(/\/v\d+$/, ""))?.[1];
  return local === "."
    ? { kind: "import", from, everything: true }
    : declare(code, name(code, local), at(code, { kind: "import", from }));
}

const lower: Lower = lowerWith({
  "source_file statement_list import_declaration import_spec_list const_declaration var_declaration var_spec_list type_declaration":
    (code) => statements(parts(code), lower),
  "block expression_statement parenthesized_expression go_statement defer_statement": first,
  "type_assertion_expression type_instantiation_expression": first,
  identifier: name,
  "true false": ({ type }) => literal(type === "true"),
  nil: () => literal(null),
  "int_literal float_literal": number,
  "interpreted_string_literal raw_string_literal": ({ text }) =>
    stringOf(text.slice(1, -1), { isRaw: text.startsWith("`") }),
  expression_list: (code) => tuple(code, parts(code).map(lower)),
  composite_literal: (code) => compositeOf(field(code, "body") ?? code, field(code, "type")),
  variadic_argument: (code) => ({ kind: "spread", value: first(code) }),
  selector_expression: (code) => member(lowered(code, "operand"), field(code, "field")),
  index_expression: (code) => ({ kind: "member", owner: lowered(code, "operand"), key: lowered(code, "index") }),
  call_expression: callOf,
  // The grammar reads a generic call with one argument as a conversion.
  type_conversion_expression: (code) => {
    const type = field(code, "type");
    const operand = lowered(code, "operand");
    const callee = type?.type === "generic_type" && typeIn(type);
    return callee ? { kind: "call", callee, args: [operand] } : operand;
  },
  binary_expression: (code) =>
    operator(field(code, "operator")?.text ?? "", lowered(code, "left"), lowered(code, "right")),
  unary_expression: (code) =>
    hasToken(code, "&")
      ? deferred(code, () => first(code))
      : hasToken(code, "*")
        ? first(code)
        : operator(field(code, "operator")?.text ?? "", first(code)),
  short_var_declaration: (code) => declare(code, lowered(code, "left"), lowered(code, "right")),
  assignment_statement: (code) => assignment(code, lowered(code, "left"), lowered(code, "right")),
  "inc_statement dec_statement": (code) => assignment(code, first(code), unknown(code)),
  "const_spec var_spec": variablesOf,
  type_spec: typeOf,
  function_declaration: (code) => declare(code, lowered(code, "name"), functionOf(code)),
  func_literal: (code) => functionOf(code),
  method_declaration: methodOf,
  if_statement: (code) =>
    withInitializer(code, {
      kind: "if",
      test: lowered(code, "condition"),
      then: later(field(code, "consequence")),
      otherwise: lowered(code, "alternative"),
    }),
  "expression_switch_statement type_switch_statement select_statement": switchOf,
  for_statement: loopOf,
  return_statement: (code) => exit("return", first(code)),
  break_statement: () => exit("break"),
  continue_statement: () => exit("continue"),
  import_spec: importOf,
});

/** Any file of a package stands for all of it, because they see each other's declarations. */
function resolve(specifier: string, _from: string, files: FileIndex): string | undefined {
  // Without a go.mod, the end of the import's path has to be enough.
  const ends =
    files.packages.size > 0 || !specifier.includes(".")
      ? []
      : specifier
          .split("/")
          .map((_, index, all) => all.slice(index + 3).join("/"))
          .slice(0, -2);
  const guessed = /\/(mcp-go|go-sdk)\b/.test(specifier)
    ? undefined
    : ends
        .filter((end, index) => end !== "" || index === 0)
        .flatMap((end) => files.filesIn(end))
        .find((path) => path.endsWith(".go"));
  return (
    guessed ??
    [...files.packages]
      .filter(([module]) => `${specifier}/`.startsWith(`${module}/`))
      .flatMap(([module, folder]) => files.filesIn(joinPath(folder, specifier.slice(module.length))))
      .find((path) => path.endsWith(".go"))
  );
}

export const goLowering: Lowering = {
  lower,
  resolve,
  visibility: "folder",
  conventions: {
    declaresBy: "options",
    arguments: "last",
    keys: "fields",
    literals: { plain: "map", typed: "struct" },
    exportsCapitals: true,
    passesContext: true,
    returnsErrors: true,
  },
  declares: /^(?:func (?:\(.*?\) )?|type |var |const |\t(?=\w+ +(?:[\w.]+ +)?(?:=|struct)))(\w+)/gm,
};
