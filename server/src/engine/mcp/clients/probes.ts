import { memoize, unique } from "../../base/collections";
import { asList } from "../../base/json";
import { quote, series } from "../../base/wording";
import { ACTION_METADATA } from "../../knowledge/namespaces";
import type { Node } from "../../syntax/document/document";
import { safeFix, unsafeFix, isVacant, remove, set } from "../../syntax/edit/operations";
import type { Tool } from "../definitions/tool";
import { dialectOf } from "../json-schema/dialects";
import { keywordFaults } from "../json-schema/keyword-faults";
import { nontrivialSchemasOf, schemasOf } from "../json-schema/subschemas";
import type { Hit, Probe } from "./hit";
import { KEYWORD_PROBES } from "./keyword-probes";
import type { Limit } from "./limits";

const when = (condition: unknown, hit: () => Hit): Hit[] => (condition ? [hit()] : []);
const patternOf = memoize(({ pattern = "" }: Limit) => new RegExp(pattern));
const inputNodes = (tool: Tool): Node[] => schemasOf(tool).input.map(({ node }) => node);
const nontrivialInputNodes = (tool: Tool): Node[] => nontrivialSchemasOf(tool).input.map(({ node }) => node);
const hintsAnchor = ({ annotations, node }: Tool): Pick<Hit, "at" | "part"> =>
  annotations.exists ? { at: annotations, part: "key" } : { at: node.get("name") };

function tooLong(at: Node, { most = Infinity }: Limit, what: string, advice: string): Hit[] {
  const length = at.string?.length ?? 0;
  return when(length > most, () => ({ at, fact: `This ${what} has ${length} characters, more than ${most}`, advice }));
}

/** How to find each kind of limit. clients.json says which clients have it, and with what figures. */
export const PROBES: Record<string, Probe> = {
  ...KEYWORD_PROBES,
  "name-characters": ({ node, name = "" }, { pattern = "" }) => {
    const found = unique(name.match(new RegExp(pattern, "gu")) ?? []);
    return when(found.length > 0, () => ({
      at: node.get("name"),
      fact: `The name ${quote(name)} has ${series(found.map(quote))}`,
      advice: 'Use only letters, digits, "_" and "-".',
    }));
  },
  "name-start": ({ node, name = "" }) =>
    when(/^[\d.:-]/.test(name), () => ({
      at: node.get("name"),
      fact: `The name ${quote(name)} starts with ${quote(name.charAt(0))}`,
      advice: "Start it with a letter.",
    })),
  "name-length": ({ node }, limit) => tooLong(node.get("name"), limit, "name", "Shorten it."),
  "description-length": ({ node }, limit) =>
    tooLong(node.get("description"), limit, "description", "Shorten it, or put what matters first."),
  "argument-description-length": (tool, limit) =>
    inputNodes(tool).flatMap((node) =>
      tooLong(node.get("description"), limit, "description", "Shorten it, or put what matters first."),
    ),

  "root-keywords": ({ inputSchema }, { keywords = [] }) =>
    keywords
      .filter((keyword) => inputSchema.has(keyword))
      .map((keyword) => ({
        at: inputSchema.get(keyword),
        part: "key",
        fact: `The inputSchema has ${quote(keyword)} at its root`,
        advice: "Describe the rule in words and check it in the handler, or split the tool.",
      })),
  "argument-names": ({ inputSchema, parameters }, limit) =>
    Object.keys(parameters)
      .filter((name) => !patternOf(limit).test(name))
      .map((name) => inputSchema.at(["properties", name]))
      .map((at) => ({
        at,
        part: "key",
        fact: `The argument name ${quote(at.name)} does not match ${limit.pattern}`,
        advice: "Rename it, in the handler too.",
      })),
  "array-without-items": (tool) =>
    nontrivialInputNodes(tool)
      .filter((node) => asList(node.object?.type).includes("array") && !node.has("items"))
      .map((node) => ({
        at: node.get("type"),
        fact: 'This array has no "items"',
        advice: "Say what it holds; {} allows anything.",
        fix: unsafeFix('Add "items": {}', set(node.get("items"), {})),
      })),
  "type-list": (tool) =>
    nontrivialInputNodes(tool)
      .filter(({ object }) => Array.isArray(object?.type))
      .map((node) => node.get("type"))
      .map((at) => ({
        at,
        fact: `"type" is the list ${quote(at.value)}`,
        advice: "Give it one type; an argument that may be null can be optional instead.",
      })),
  "non-string-enum": (tool) =>
    inputNodes(tool)
      .filter(({ object }) => asList(object?.enum).some((choice) => typeof choice !== "string" && choice !== null))
      .map((node) => ({
        at: node.get("enum"),
        fact: 'This "enum" has values that are not strings',
        advice: "List them as strings and convert them in the handler, or name them in the description instead.",
      })),
  "empty-enum-string": (tool) =>
    inputNodes(tool)
      .filter(({ object }) => object?.enum)
      .flatMap((node) => node.get("enum").items())
      .filter(({ value }) => value === "")
      .map((at) => ({
        at,
        fact: 'This "enum" has an empty string',
        advice: "Remove it, and let callers leave the argument out instead.",
        fix: at.parent?.items().length !== 1 && unsafeFix("Remove the empty string", remove(at)),
      })),
  "type-beside-any-of": (tool) =>
    inputNodes(tool)
      .filter((node) => node.object?.anyOf !== undefined && node.has("type"))
      .map((node) => ({
        at: node.get("anyOf"),
        part: "key",
        fact: 'This schema has both "type" and "anyOf"',
        advice:
          node.name === "inputSchema"
            ? "Describe the rule in words and check it in the handler, or split the tool."
            : "Give each alternative its own type instead.",
      })),
  "not-draft-07": (tool) => {
    const { input } = schemasOf(tool);
    const own = new Set(keywordFaults(input, dialectOf(tool.inputSchema) ?? "2020-12").map(({ node }) => node.id));
    return keywordFaults(input, "draft-07")
      .filter(({ node }) => !own.has(node.id))
      .map(({ node, keyword, wanted }) => ({
        at: node,
        fact: `${quote(keyword.name)} is not valid in draft 7, where it must be ${wanted}`,
        advice: "Write it so that draft 7 accepts it too.",
      }));
  },
  "required-elsewhere": (tool) =>
    inputNodes(tool)
      .flatMap((node) =>
        node
          .get("required")
          .strings()
          .filter(({ text }) => !node.get("properties").has(text)),
      )
      .map(({ node, text }) => ({
        at: node,
        fact: `${quote(text)} is required, but the same schema's "properties" lacks it`,
        advice: "Define it there.",
      })),
  "properties-on-non-object": (tool) =>
    inputNodes(tool)
      .filter((node) => node.has("properties") && !asList(node.get("type").value).includes("object"))
      .map((node) => ({
        at: node.get("properties"),
        part: "key",
        fact: 'This schema has "properties", but its type is not "object"',
        advice: "Give it that type, or remove them.",
      })),
  references: (tool) =>
    inputNodes(tool)
      .filter((node) => node.has("$ref"))
      .map((node) => ({
        at: node.get("$ref"),
        fact: 'This schema uses "$ref"',
        advice: "Write the definition in place.",
      })),
  "boolean-property": ({ inputSchema, outputSchema }) =>
    [inputSchema, outputSchema]
      .flatMap((schema) => schema.get("properties").members())
      .filter(({ value }) => typeof value === "boolean")
      .map((at) => ({
        at,
        fact: `The schema of ${quote(at.name)} is ${quote(at.value)}`,
        advice: "Write it as an object.",
      })),

  "output-dialect": ({ outputSchema }) =>
    when(outputSchema.has("$schema") && dialectOf(outputSchema) !== "2020-12", () => ({
      at: outputSchema.get("$schema"),
      fact: `This outputSchema is in ${dialectOf(outputSchema) ?? "another dialect"}, and clients need only support 2020-12`,
      advice: 'Write it in 2020-12, with no "$schema".',
    })),
  "output-root": ({ outputSchema }) =>
    when(outputSchema.object && outputSchema.get("type").value !== "object", () => ({
      at: outputSchema,
      fact: "The root of this outputSchema is not an object",
      advice: 'Give it "type": "object".',
    })),

  "metadata-in-annotations": ({ node, annotations }) => {
    const drafted = annotations.get(ACTION_METADATA);
    const copy = node.at(["_meta", ACTION_METADATA]);
    return when(drafted.object && !copy.exists, () => ({
      at: drafted,
      part: "key",
      fact: 'This action metadata is only in "annotations"',
      advice: 'Keep a copy in "_meta", which survives.',
      fix: isVacant(copy) && safeFix('Copy it to "_meta"', set(copy, drafted.value ?? {})),
    }));
  },
  "explicit-hints": (tool, { keywords = [] }) => {
    const absent = keywords.filter((hint) => !tool.annotations.has(hint));
    return when(absent.length > 0 && !tool.traits.summary, () => ({
      ...hintsAnchor(tool),
      fact: `${tool.subject} leaves out ${series(absent.map(quote))}`,
      advice: "State each one, even where it is the default.",
    }));
  },
  "safety-hint": (tool) =>
    when(
      tool.hint("readOnlyHint").value !== true && !tool.hint("destructiveHint").exists && !tool.traits.summary,
      () => ({
        ...hintsAnchor(tool),
        fact: `${tool.subject} is not marked read-only, and has no "destructiveHint"`,
        advice: "State the one that applies.",
      }),
    ),
  "annotations-title": (tool) => {
    const title = tool.node.get("title").string;
    const wanted = tool.annotations.get("title");
    return when(isVacant(wanted) && !tool.traits.summary, () => ({
      ...hintsAnchor(tool),
      fact: `${tool.subject} has no "title" in its annotations`,
      advice: title ? "Copy the tool's own title there." : "Add one.",
      fix: title !== undefined && safeFix("Copy the title to annotations", set(wanted, title)),
    }));
  },
};
