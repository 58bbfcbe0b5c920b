import { pattern } from "../../base/patterns";
import { type Code, field } from "./code";
import {
  assignment,
  at,
  block,
  declare,
  deferred,
  entry,
  exit,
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
  optionalMember,
  parts,
  partsOfType,
  sharingBodies,
  spanOf,
  statements,
  stringOf,
  typeIn,
  unknown,
} from "./lowering";
import {
  type Attribute,
  type Entry,
  type Form,
  type FunctionTerm,
  type Member,
  nameIn,
  type Parameter,
  type Term,
} from "./terms";

const PATTERN_OPERATORS: Record<string, string> = { negated_pattern: "!", or_pattern: "||", and_pattern: "&&" };

const first = (code: Code): Term => lower(parts(code)[0]);
const last = (code: Code): Term => lower(parts(code).at(-1));
/** The grammar wants an item in `[]`, and makes up one without a name. */
const isEmptyCollection = ({ type, text }: Code): boolean => type.endsWith("_expression") && /^\[\s*\]$/.test(text);

const lowered = (code: Code, fieldName: string): Term => lower(field(code, fieldName));
const later = (code: Code): Term => deferred(code, () => lower(code));
const hasModifier = (code: Code, ...words: string[]): boolean =>
  partsOfType(code, "modifier").some(({ text }) => words.includes(text));
const initializerOf = (code: Code): Code | undefined => (hasToken(code, "=") ? parts(code).at(-1) : undefined);
const withoutTypeArguments = (code: Code | undefined): Code | undefined =>
  code?.type === "generic_name" ? parts(code)[0] : code;

function argumentsOf(list: Code | undefined): { args: Term[]; keywords: Entry[] } {
  const given = parts(list).map((argument) => {
    const value = parts(argument).at(-1);
    return argument.type === "attribute_argument" && value?.type === "assignment_expression"
      ? { keyword: field(value, "left"), value: lowered(value, "right") }
      : { keyword: field(argument, "name"), value: lower(value) };
  });
  return {
    args: given.filter(({ keyword }) => !keyword).map(({ value }) => value),
    keywords: given.flatMap(({ keyword, value }) => (keyword ? entry(keyword, value) : [])),
  };
}

function attributesOf(code: Code): Attribute[] {
  return partsOfType(code, "attribute_list")
    .flatMap((list) => partsOfType(list, "attribute"))
    .map((attribute) => ({
      start: attribute.startIndex,
      end: attribute.endIndex,
      name: field(attribute, "name")?.text.replace(/Attribute$/, "") ?? "",
      ...argumentsOf(partsOfType(attribute, "attribute_argument_list")[0]),
      brackets: spanOf(partsOfType(attribute, "attribute_argument_list")[0]),
    }));
}

function parameterOf(code: Code): Parameter {
  const fallback = initializerOf(code);
  return {
    target: name(field(code, "name") ?? code),
    type: typeIn(field(code, "type")),
    typeText: field(code, "type")?.text,
    attributes: attributesOf(code),
    fallback: fallback && later(fallback),
  };
}

/** The SDK takes a partial method's description from its XML comment. */
function summaryAbove(code: Code): string | undefined {
  if (!hasModifier(code, "partial")) return undefined;
  const lines = [];
  for (let above = code.previousSibling; above?.type === "comment"; above = above.previousSibling)
    lines.unshift(above.text.replace(/^\/+ ?/, "").trimEnd());
  return /<summary>([^]*?)<\/summary>/.exec(lines.join("\n"))?.[1]?.trim();
}

function bodyOf(code: Code | undefined): Term {
  if (!code) return lower(code);
  return code.type === "block" ? later(code) : at(code, exit("return", later(code)));
}

function functionOf(code: Code): FunctionTerm {
  const list = field(code, "parameters");
  const nameCode = field(code, "name");
  const all = list?.type === "implicit_parameter" ? [list] : partsOfType(list, "parameter");
  // An extension method's first parameter is the object that it is called on.
  const extended = all[0] && hasModifier(all[0], "this") ? field(all.shift(), "name") : undefined;
  const [base] = partsOfType(code, "constructor_initializer").filter((call) => hasToken(call, "base"));
  const body = bodyOf(field(code, "body"));
  return at(code, {
    kind: "function",
    name: nameCode && key(nameCode),
    parameters: all.map(parameterOf),
    body: base ? at(code, block([baseCall(base), body])) : body,
    self: extended?.text ?? (nameCode ? "this" : undefined),
    returns: typeIn(field(code, "returns")),
    doc: nameCode && summaryAbove(code),
    attributes: attributesOf(code),
  });
}

function baseCall(code: Code): Term {
  return at(code, { kind: "call", callee: name(code, "super"), ...argumentsOf(partsOfType(code, "argument_list")[0]) });
}

function propertyOf(code: Code): Member {
  const value = field(code, "value");
  const nameText = field(code, "name")?.text ?? "";
  const getter = value?.type === "arrow_expression_clause" ? value : field(parts(field(code, "accessors"))[0], "body");
  return getter
    ? {
        name: nameText,
        isGetter: true,
        value: at(code, { kind: "function", parameters: [], body: bodyOf(getter), self: "this" }),
      }
    : {
        name: nameText,
        value: value && later(value),
        type: typeIn(field(code, "type")),
        isStatic: hasModifier(code, "static"),
      };
}

function membersOf(code: Code): Member[] {
  const nameCode = field(code, "name");
  if (code.type === "field_declaration") {
    const [declaration] = partsOfType(code, "variable_declaration");
    return partsOfType(declaration, "variable_declarator").map((declarator) => {
      const value = initializerOf(declarator);
      return {
        name: field(declarator, "name")?.text ?? "",
        value: value && later(value),
        type: typeIn(field(declaration, "type")),
        isStatic: hasModifier(code, "static", "const"),
      };
    });
  }
  if (code.type.startsWith("preproc_")) return parts(code).flatMap(membersOf);
  if (!nameCode) return [];
  if (code.type === "property_declaration") return [propertyOf(code)];
  if (code.type === "enum_member_declaration") return [{ name: nameCode.text, value: key(nameCode), isStatic: true }];
  if (code.type === "class_declaration") return [{ name: nameCode.text, value: classOf(code), isStatic: true }];
  if (!/^(method|constructor)_/.test(code.type) || !field(code, "body")) return [];
  return [{ name: code.type.startsWith("method") ? nameCode.text : "constructor", value: functionOf(code) }];
}

/** The parameters of a primary constructor are visible in the whole class, as fields are. */
function primaryMembers(code: Code, bases: Code | undefined): Member[] {
  const parameters = partsOfType(partsOfType(code, "parameter_list")[0], "parameter").map(parameterOf);
  if (parameters.length === 0) return [];
  const kept = parameters.map(({ target, type }) => ({ name: nameIn(target) ?? "", type }));
  const sets = kept.map(({ name: text }) =>
    at(
      code,
      assignment(code, at(code, { kind: "member", owner: name(code, "this"), key: key(code, text) }), name(code, text)),
    ),
  );
  const body = at(code, block([...sets, ...(bases ? [baseCall(bases)] : [])]));
  return [...kept, { name: "constructor", value: at(code, { kind: "function", parameters, body, self: "this" }) }];
}

function classOf(code: Code): Term {
  const [bases] = partsOfType(code, "base_list");
  return at(code, {
    kind: "class",
    name: field(code, "name")?.text ?? "",
    bases: parts(bases).flatMap((base) => (base.type === "argument_list" ? [] : (typeIn(base) ?? []))),
    members: [...primaryMembers(code, bases), ...parts(field(code, "body")).flatMap(membersOf)],
    attributes: attributesOf(code),
  });
}

function creationOf(code: Code): Form {
  const type = typeIn(field(code, "type"));
  const elements = parts(partsOfType(code, "initializer_expression")[0]);
  const isList =
    /^(List|HashSet)$/.test(nameIn(type) ?? "") ||
    elements.some((part) => !/^(assignment|initializer)_/.test(part.type));
  if (isList) return { kind: "list", items: elements.map(lower) };
  const entries = elements.map((element): Entry => {
    const [left = element, right] = parts(element);
    const isField = left.type === "identifier" && element.type === "assignment_expression";
    return {
      key: isField ? key(left) : left.type === "element_binding_expression" ? first(left) : lower(left),
      value: lower(right),
    };
  });
  const given = argumentsOf(partsOfType(code, "argument_list")[0]);
  if (!type || /^(Dictionary|JsonObject)$/.test(nameIn(type) ?? "")) return { kind: "object", entries };
  if (entries.length === 0) return { kind: "call", callee: type, ...given };
  return given.args.length > 0
    ? { kind: "object", entries, base: at(code, { kind: "call", callee: type, ...given }) }
    : { kind: "object", entries, type };
}

function callOf(code: Code): Form {
  const callee = field(code, "function");
  const list = field(code, "arguments");
  if (callee?.text === "nameof") return literal(/\w+(?=\)$)/.exec(code.text)?.[0]);
  return { kind: "call", callee: lower(callee), ...argumentsOf(list) };
}

function testsOf(pattern: Code | undefined): Term[] {
  if (!pattern || pattern.type === "discard") return [];
  if (pattern.type === "or_pattern") return parts(pattern).flatMap(testsOf);
  return [pattern.type === "constant_pattern" ? first(pattern) : unknown(pattern)];
}

/** Lowers `subject is pattern`, if the pattern is made of constants. `constantOf` picks the constant out of each. */
function matchOf(subject: Term, pattern: Code | undefined, constantOf: (written: Code) => Code): Form | undefined {
  const [inner] = parts(pattern);
  if (pattern?.type === "constant_pattern" && inner) return operator("==", subject, lower(constantOf(inner)));
  const symbol = PATTERN_OPERATORS[pattern?.type ?? ""];
  if (!pattern || !symbol) return undefined;
  return operator(
    symbol,
    ...parts(pattern).map((part) => at(part, matchOf(subject, part, constantOf) ?? unknown(part))),
  );
}

/** In `a is "b" || c`, the grammar takes all of `"b" || c` for the constant. Only its start is. */
function patternTestOf(code: Code): Form | undefined {
  const leftOf = (written: Code | undefined): Code | undefined =>
    /^(&&|\|\|)$/.test(field(written, "operator")?.text ?? "") ? field(written, "left") : undefined;
  const startOf = (written: Code): Code => {
    const left = leftOf(written);
    return left ? startOf(left) : written;
  };
  const match = matchOf(first(code), parts(code)[1], startOf);
  let end = parts(code)[1];
  while (end?.type.endsWith("_pattern")) end = parts(end).at(-1);
  const withRest = (written: Code | undefined, test: Form): Form =>
    written && leftOf(written)
      ? operator(
          field(written, "operator")?.text ?? "",
          at(code, withRest(leftOf(written), test)),
          lowered(written, "right"),
        )
      : test;
  return match && withRest(end, match);
}

/** The grammar gives the names and values of `new { a = 1, b }` as one flat list. */
function anonymousObjectOf(code: Code): Form {
  const values = parts(code).filter((part) => part.nextSibling?.type !== "=");
  const entries = values.map((value): Entry => {
    const named = value.previousSibling?.type === "=" ? value.previousNamedSibling : undefined;
    return entry(named ?? field(value, "name") ?? value, lower(value));
  });
  return { kind: "object", entries };
}

/** The lines of a raw string lose the indentation of its closing quotes. */
function rawString({ text }: Code): Form {
  const lines = text.replace(/^"+|"+$/g, "").split(/\r?\n/);
  const indent = lines.at(-1)?.length;
  return literal(
    lines.length === 1
      ? lines[0]
      : lines
          .slice(1, -1)
          .map((line) => line.slice(indent))
          .join("\n"),
  );
}

const lower: Lower = lowerWith({
  "compilation_unit block declaration_list local_declaration_statement using_statement lock_statement preproc_if": (
    code,
  ) => statements(parts(code), lower),
  namespace_declaration: (code) => lowered(code, "body"),
  "using_directive file_scoped_namespace_declaration interface_declaration": () => literal(undefined),
  "global_statement expression_statement parenthesized_expression await_expression arrow_expression_clause postfix_unary_expression as_expression generic_name":
    first,
  "argument cast_expression": last,
  "identifier this predefined_type": name,
  base: (code) => name(code, "super"),
  boolean_literal: ({ text }) => literal(text === "true"),
  null_literal: () => literal(null),
  "integer_literal real_literal": number,
  string_literal: ({ text }) => stringOf(text.slice(1, -1)),
  verbatim_string_literal: ({ text }) => stringOf(text.slice(2, -1).replaceAll('""', '"'), { isRaw: true }),
  raw_string_literal: rawString,
  string_content: ({ text }) => stringOf(text),
  interpolated_string_expression: (code) =>
    operator("text", ...partsOfType(code, "string_content", "interpolation").map(lower)),
  interpolation: (code) => lower(parts(code)[1]),
  "collection_expression element_binding_expression initializer_expression tuple_expression": (code) => ({
    kind: "list",
    items: isEmptyCollection(code) ? [] : parts(code).map(lower),
  }),
  "collection_element expression_element implicit_array_creation_expression array_creation_expression": last,
  spread_element: (code) => ({ kind: "spread", value: first(code) }),
  "object_creation_expression implicit_object_creation_expression": creationOf,
  member_access_expression: (code) => member(lowered(code, "expression"), withoutTypeArguments(field(code, "name"))),
  conditional_access_expression: (code) =>
    optionalMember(first(code), withoutTypeArguments(field(parts(code)[1], "name"))),
  element_access_expression: (code) => ({
    kind: "member",
    owner: first(code),
    key: lower(parts(field(code, "subscript"))[0]),
  }),
  invocation_expression: callOf,
  binary_expression: (code) =>
    operator(field(code, "operator")?.text ?? "", lowered(code, "left"), lowered(code, "right")),
  prefix_unary_expression: (code) => operator(code.text.charAt(0), first(code)),
  assignment_expression: (code) => assignment(code, lowered(code, "left"), lowered(code, "right")),
  variable_declaration: (code) =>
    block(
      partsOfType(code, "variable_declarator").map((declarator) =>
        declare(declarator, first(declarator), lower(initializerOf(declarator))),
      ),
    ),
  "lambda_expression anonymous_method_expression": functionOf,
  local_function_statement: (code) => declare(code, lowered(code, "name"), { ...functionOf(code), self: undefined }),
  "class_declaration record_declaration struct_declaration enum_declaration": (code) =>
    declare(code, lowered(code, "name"), classOf(code)),
  "if_statement conditional_expression": (code) => ({
    kind: "if",
    test: lowered(code, "condition"),
    then: lowered(code, "consequence"),
    otherwise: lowered(code, "alternative"),
  }),
  switch_statement: (code) => ({
    kind: "switch",
    subject: lowered(code, "value"),
    cases: sharingBodies(
      parts(field(code, "body")).map((section) => {
        const [pattern] = hasToken(section, "case") ? parts(section) : [];
        return { code: section, test: testsOf(pattern)[0], body: parts(section).slice(pattern ? 1 : 0) };
      }),
      lower,
    ),
  }),
  switch_expression: (code) => ({
    kind: "switch",
    subject: first(code),
    cases: parts(code)
      .slice(1)
      .map((arm) => ({ tests: testsOf(parts(arm)[0]), body: last(arm) })),
  }),
  foreach_statement: (code) => ({
    kind: "loop",
    target: lowered(code, "left"),
    over: lowered(code, "right"),
    body: lowered(code, "body"),
  }),
  "for_statement while_statement do_statement": (code) => ({
    kind: "loop",
    over: unknown(code),
    body: at(code, statements(parts(code), lower)),
  }),
  try_statement: (code) => ({
    kind: "try",
    body: lowered(code, "body"),
    handlers: partsOfType(code, "catch_clause").map(last),
    always: partsOfType(code, "finally_clause").map(last),
  }),
  is_pattern_expression: patternTestOf,
  anonymous_object_creation_expression: anonymousObjectOf,
  return_statement: (code) => exit("return", first(code)),
  "throw_statement throw_expression": (code) => exit("throw", first(code)),
  break_statement: () => exit("break"),
  continue_statement: () => exit("continue"),
});

const BEFORE_TYPE_NAME = /\b(?:class|record|struct|enum) +/;
const BEFORE_METHOD_NAME = /^[ \t]*(?:public|internal|protected|private) [^=(\n]* (?=\w+(?:<[^(\n]*>)?\()/;

export const csharpLowering: Lowering = {
  lower,
  isMisjudged: isEmptyCollection,
  resolve: () => undefined,
  visibility: "project",
  declares: pattern("gm")`(?:${BEFORE_TYPE_NAME}|${BEFORE_METHOD_NAME})(\w+)`,
  implicitSelf: true,
  conventions: { arguments: "parameters", keys: "fields", wrapsResults: true },
};
