import { type Code, field } from "./code";
import {
  assignment,
  at,
  block,
  declare,
  deferred,
  exit,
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
  optionalMember,
  parts,
  partsOfType,
  sharingBodies,
  statements,
  stringOf,
  typeIn,
  unknown,
} from "./lowering";
import { folderOf, foldersAbove, joinPath } from "./paths";
import type { Entry, Form, FunctionForm, Member, Parameter, Term } from "./terms";

const first = (code: Code): Term => lower(parts(code)[0]);
const lowered = (code: Code, fieldName: string): Term => lower(field(code, fieldName));
const later = (code: Code): Term => deferred(code, () => lower(code));

function keyOf(code: Code): Term {
  if (code.type === "computed_property_name") return first(code);
  return code.type === "string" ? lower(code) : key(code);
}

function entryOf(code: Code): Entry {
  if (code.type === "spread_element" || code.type === "rest_pattern") return { value: first(code) };
  return {
    key: keyOf(field(code, "key") ?? field(code, "name") ?? field(code, "left") ?? code),
    value: lower(field(code, "value") ?? code),
  };
}

function parameterOf(code: Code): Parameter {
  const pattern = field(code, "pattern") ?? code;
  const fallback = field(code, "value");
  return pattern.type === "rest_pattern"
    ? { target: first(pattern), rest: "list" }
    : { target: lower(pattern), type: typeIn(field(code, "type")), fallback: fallback && lower(fallback) };
}

function decoratorsAbove({ previousNamedSibling: above }: Code): Term[] {
  return above?.type === "decorator" ? [...decoratorsAbove(above), first(above)] : [];
}

function functionOf(code: Code): FunctionForm {
  const body = field(code, "body") ?? code;
  const nameCode = field(code, "name");
  const only = field(code, "parameter");
  return {
    kind: "function",
    name: nameCode && key(nameCode),
    parameters: (only ? [only] : parts(field(code, "parameters"))).map(parameterOf),
    body: body.type === "statement_block" ? later(body) : at(body, exit("return", later(body))),
    self: code.type === "arrow_function" ? undefined : "this",
    returns: typeIn(field(code, "return_type")),
    decorators: code.type === "method_definition" ? decoratorsAbove(code) : undefined,
  };
}

/** A parameter such as `private client: Client` is also a field, which the constructor sets. */
function constructorMembers(code: Code): Member[] {
  const form = functionOf(code);
  const kept = parts(field(code, "parameters"))
    .filter((parameter) => /^(public|private|protected|readonly)\s/.test(parameter.text))
    .map((parameter) => ({ name: field(parameter, "pattern")?.text ?? "", type: typeIn(field(parameter, "type")) }));
  const sets = kept.map(({ name: text }) =>
    at(
      code,
      assignment(code, at(code, { kind: "member", owner: name(code, "this"), key: key(code, text) }), name(code, text)),
    ),
  );
  return [...kept, { name: "constructor", value: at(code, { ...form, body: at(code, block([...sets, form.body])) }) }];
}

function membersOf(code: Code): Member[] {
  const text = (field(code, "name") ?? field(code, "property"))?.text;
  if (!text || code.type.endsWith("signature") || hasToken(code, "set")) return [];
  if (text === "constructor") return constructorMembers(code);
  const value = code.type === "method_definition" ? code : field(code, "value");
  return [
    {
      name: text,
      value: value && lower(value),
      type: typeIn(field(code, "type")),
      isStatic: hasToken(code, "static"),
      isGetter: hasToken(code, "get"),
    },
  ];
}

function classOf(code: Code): Form {
  const [heritage] = parts(partsOfType(code, "class_heritage")[0]).filter(({ type }) => type !== "implements_clause");
  return {
    kind: "class",
    name: field(code, "name")?.text ?? "",
    bases: heritage ? [lower(heritage.type === "extends_clause" ? field(heritage, "value") : heritage)] : [],
    members: parts(field(code, "body")).flatMap(membersOf),
  };
}

function importOf(code: Code, { everything = false } = {}): Term {
  return at(code, { kind: "import", from: field(code, "source")?.text.slice(1, -1) ?? "", everything });
}

/** Lowers the names in an import, or in an export from another file. */
function importedNames(code: Code, clause: Code): Term[] {
  const take = (local: Code, exported: string): Term =>
    declare(code, name(local), at(code, { kind: "member", owner: importOf(code), key: key(local, exported) }));
  if (clause.type === "identifier") return [take(clause, "default")];
  if (clause.type.startsWith("namespace_")) return [declare(code, first(clause), importOf(code))];
  const exported = field(clause, "name");
  return exported
    ? [take(field(clause, "alias") ?? exported, exported.text)]
    : parts(clause).flatMap((part) => importedNames(code, part));
}

function exportOf(code: Code): Form {
  const declaration = field(code, "declaration");
  const value = field(code, "value");
  const [clause] = partsOfType(code, "export_clause", "namespace_export");
  if (field(code, "source")) return clause ? block(importedNames(code, clause)) : importOf(code, { everything: true });
  if (value) return declare(code, name(code, "default"), later(value));
  const own = hasToken(code, "default") ? field(declaration, "name") : undefined;
  if (own) return block([lower(declaration), declare(own, name(own, "default"), name(own))]);
  if (declaration) return statements([declaration], lower);
  const renamed = parts(clause).filter((specifier) => field(specifier, "alias"));
  return block(renamed.map((specifier) => declare(specifier, lowered(specifier, "alias"), lowered(specifier, "name"))));
}

function callOf(code: Code): Form {
  const callee = field(code, "function") ?? field(code, "constructor");
  const given = field(code, "arguments");
  const args = given?.type === "template_string" ? [given] : parts(given);
  if ((callee?.type === "import" || callee?.text === "require") && args[0]?.type === "string")
    return { kind: "import", from: args[0].text.slice(1, -1) };
  return { kind: "call", callee: lower(callee), args: args.map(lower) };
}

function loopOf(code: Code): Form {
  const over = lowered(code, "right");
  const target = lowered(code, "left");
  return hasToken(code, "in")
    ? {
        kind: "loop",
        target: at(code, { kind: "list", items: [target] }),
        over,
        body: lowered(code, "body"),
        entries: true,
      }
    : { kind: "loop", target, over, body: lowered(code, "body") };
}

const lower: Lower = lowerWith({
  "program statement_block": (code) => statements(parts(code), lower),
  "expression_statement await_expression else_clause": first,
  // These keep their own extent, so that a fix which removes one removes all of it.
  "parenthesized_expression as_expression satisfies_expression non_null_expression": (code) =>
    deferred(code, () => first(code)),
  "identifier shorthand_property_identifier shorthand_property_identifier_pattern this super": name,
  "true false": ({ type }) => literal(type === "true"),
  null: () => literal(null),
  regex: (code) => ({
    kind: "call",
    callee: name(code, "RegExp"),
    args: ["pattern", "flags"].map((part) => key(code, field(code, part)?.text ?? "")),
  }),
  "undefined interface_declaration type_alias_declaration function_signature ambient_declaration": () =>
    literal(undefined),
  number,
  string: ({ text }) => stringOf(text.slice(1, -1)),
  "string_fragment escape_sequence": ({ text }) => stringOf(text),
  template_string: (code) => operator("text", ...parts(code).map(lower)),
  template_substitution: first,
  array: (code) => ({
    kind: "list",
    items: parts(code).map((item) => (/^(object|call_expression)$/.test(item.type) ? later(item) : lower(item))),
  }),
  array_pattern: (code) => ({ kind: "list", items: parts(code).map(lower) }),
  "object object_pattern": (code) => ({ kind: "object", entries: parts(code).map(entryOf) }),
  "spread_element rest_pattern": (code) => ({ kind: "spread", value: first(code) }),
  "assignment_pattern object_assignment_pattern": (code) =>
    operator("default", lowered(code, "left"), lowered(code, "right")),
  member_expression: (code) =>
    (hasToken(code, "optional_chain") ? optionalMember : member)(lowered(code, "object"), field(code, "property")),
  subscript_expression: (code) => ({ kind: "member", owner: lowered(code, "object"), key: lowered(code, "index") }),
  "call_expression new_expression": callOf,
  binary_expression: (code) =>
    operator(field(code, "operator")?.text.slice(0, 2) ?? "", lowered(code, "left"), lowered(code, "right")),
  unary_expression: (code) => operator(field(code, "operator")?.text ?? "", lowered(code, "argument")),
  update_expression: (code) => assignment(code, lowered(code, "argument"), unknown(code)),
  "ternary_expression if_statement": (code) => ({
    kind: "if",
    test: lowered(code, "condition"),
    then: lowered(code, "consequence"),
    otherwise: lowered(code, "alternative"),
  }),
  "assignment_expression augmented_assignment_expression": (code) =>
    assignment(code, lowered(code, "left"), lowered(code, "right")),
  "lexical_declaration variable_declaration": (code) => block(parts(code).map(lower)),
  variable_declarator: (code) => {
    const value = field(code, "value");
    return declare(code, lowered(code, "name"), value ? later(value) : lower(value));
  },
  "arrow_function function_expression method_definition": functionOf,
  "function_declaration generator_function_declaration": (code) =>
    declare(code, lowered(code, "name"), at(code, functionOf(code))),
  class: classOf,
  "class_declaration abstract_class_declaration": (code) =>
    declare(code, name(field(code, "name") ?? code), at(code, classOf(code))),
  enum_declaration: (code) =>
    declare(
      code,
      lowered(code, "name"),
      at(code, { kind: "object", entries: parts(field(code, "body")).map(entryOf) }),
    ),
  switch_statement: (code) => ({
    kind: "switch",
    subject: lowered(code, "value"),
    cases: sharingBodies(
      parts(field(code, "body")).map((clause) => {
        const test = field(clause, "value");
        return { code: clause, test: test && lower(test), body: parts(clause).slice(test ? 1 : 0) };
      }),
      lower,
    ),
  }),
  for_in_statement: loopOf,
  "for_statement while_statement do_statement": (code) => ({
    kind: "loop",
    over: unknown(code),
    body: at(code, statements(parts(code), lower)),
  }),
  try_statement: (code) => ({
    kind: "try",
    body: lowered(code, "body"),
    handlers: partsOfType(code, "catch_clause").map((clause) => lowered(clause, "body")),
    always: partsOfType(code, "finally_clause").map((clause) => lowered(clause, "body")),
  }),
  return_statement: (code) => exit("return", first(code)),
  throw_statement: (code) => exit("throw", first(code)),
  break_statement: () => exit("break"),
  continue_statement: () => exit("continue"),
  import_statement: (code) =>
    block(partsOfType(code, "import_clause").flatMap((clause) => importedNames(code, clause))),
  export_statement: exportOf,
});

const EXTENSIONS = [".ts", ".tsx", ".mts", ".js", ".mjs", ".cjs", "/index.ts", "/index.js"];

function resolve(specifier: string, from: string, files: FileIndex): string | undefined {
  const bare = specifier.replace(/\.[cm]?[jt]sx?$/, "");
  const found = (bases: string[]): string | undefined =>
    bases.flatMap((base) => EXTENSIONS.map((extension) => joinPath(base + extension))).find((path) => files.has(path));
  const under = (folder: string, rest: string): string[] => [joinPath(folder, "src", rest), joinPath(folder, rest)];
  if (bare.startsWith(".")) return found([joinPath(folderOf(from), bare)]);
  const [, packageName = "", rest = ""] = /^((?:@[^/]+\/)?[^/]+)\/?(.*)$/.exec(bare) ?? [];
  const folder = files.packages.get(packageName);
  if (folder !== undefined) return found(under(folder, rest.replace(/^dist\//, "")));
  // An alias such as `@/tools` or `src/tools` starts at one of the folders above.
  if (!/[/#]/.test(bare)) return undefined;
  return found(foldersAbove(from).flatMap((above) => under(above, bare.replace(/^[@~#$]/, ""))));
}

export const typescriptLowering: Lowering = {
  lower,
  resolve,
  visibility: "file",
  conventions: {
    declaresBy: "registration",
    arguments: "first",
    keys: "protocol",
    literals: { plain: "object", typed: "object" },
  },
  declares: /^[ \t]+(?:(?:public|private|protected|static|async|override) +)*(\w+)(?:<.*>)?\((?:.*\{)?\r?$/gm,
};
