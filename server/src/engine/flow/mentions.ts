import type { Node, StringNode } from "../document/node";
import { isPointer, parsePointer } from "../json";
import { placeholderPath, placeholdersOf } from "./arguments";

/** A place where a policy entry names an argument. */
export interface Mention {
  node: Node;
  form: "template" | "pointer" | "key";
  /** As written: `repo`, or `/message/to`. */
  text: string;
  path: string[];
  /** What follows if no such argument exists, as a clause. */
  otherwise: string;
  /** Whether every tool of the entry needs it, as opposed to some. */
  neededByAll: boolean;
}

function inTemplate(node: Node, otherwise: string): Mention[] {
  return placeholdersOf(node.string ?? "").map((text) => ({
    node,
    form: "template",
    text,
    path: placeholderPath(text),
    otherwise,
    neededByAll: true,
  }));
}

function inPointers(list: Node, otherwise: string, neededByAll: boolean): Mention[] {
  return list
    .strings()
    .filter(({ text }) => isPointer(text))
    .map(({ node, text }) => ({ node, form: "pointer", text, path: parsePointer(text), otherwise, neededByAll }));
}

function inWhen(when: Node, otherwise: string): Mention[] {
  return when
    .members()
    .map((node) => ({ node, form: "key", text: node.name, path: [node.name], otherwise, neededByAll: false }));
}

export function templatesIn(entry: Node): StringNode[] {
  const holders = [entry.get("returns"), ...entry.at(["returns", "private_when"]).items(), entry.get("sends")];
  return holders.flatMap((holder) => holder.get("resource").strings());
}

export function bindingsIn(entry: Node): Mention[] {
  return inPointers(entry.get("binding_params"), "it binds nothing", true);
}

export function mentionsIn(entry: Node): Mention[] {
  return [
    ...inWhen(entry.get("when"), "the entry never applies"),
    ...inTemplate(
      entry.at(["returns", "resource"]),
      "the resource is never filled and results get a source that nobody may read",
    ),
    ...entry
      .at(["returns", "private_when"])
      .items()
      .flatMap((exception) => [
        ...inWhen(exception.get("when"), "the exception never holds"),
        ...inTemplate(
          exception.get("resource"),
          "the resource is never filled and results get a source that nobody may read",
        ),
      ]),
    ...inTemplate(entry.at(["sends", "resource"]), "the audience is always unknown"),
    ...inPointers(entry.at(["sends", "recipients"]), "no recipient is ever found there", false),
    ...bindingsIn(entry),
  ];
}
