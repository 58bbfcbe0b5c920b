import { isPointer, parsePointer } from "../../base/json";
import type { Written } from "../../base/place";
import type { NamedArgument } from "../../monitor/arguments";
import type { Entry } from "../../monitor/policy";
import { placeholderPath, placeholdersOf } from "../../monitor/template";
import type { Node } from "../../syntax/document/document";
import { writtenStrings } from "./compile";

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

function inTemplate(template: Written<string, Node> | undefined, otherwise: string): Mention[] {
  if (!template) return [];
  return placeholdersOf(template.value).map((text) => ({
    node: template.at,
    form: "template",
    text,
    path: placeholderPath(text),
    otherwise,
    neededByAll: true,
  }));
}

function asMentions(named: readonly NamedArgument<Node>[], place: "key" | "value", otherwise: string): Mention[] {
  return named
    .filter(({ pointer }) => isPointer(pointer))
    .map(({ argument, pointer, at }) => ({
      node: at,
      form: place === "key" ? "key" : "pointer",
      text: argument,
      path: parsePointer(pointer),
      otherwise,
      neededByAll: false,
    }));
}

export function templatesIn({ returns, sends, carries }: Entry<Node>): Written<string, Node>[] {
  const resources = [returns, ...(returns?.private_when ?? []), sends].flatMap((holder) => holder?.resource ?? []);
  return carries ? [...resources, carries] : resources;
}

/** The `binding_params` of a policy entry, or of a tool in an agent manifest. */
export function bindingsIn(holder: Node): Mention[] {
  return writtenStrings(holder.get("binding_params"))
    .filter(({ value }) => isPointer(value))
    .map(({ at: node, value: text }) => ({
      node,
      form: "pointer",
      text,
      path: parsePointer(text),
      otherwise: "it binds nothing",
      neededByAll: true,
    }));
}

export function mentionsIn(entry: Entry<Node>): Mention[] {
  const { at, when, returns, sends, carries, privileged, ask } = entry;
  const unfilled = "the resource is never filled and results get a source that nobody may read";
  return [
    ...asMentions(entry.arguments, "key", "the kind applies to nothing"),
    ...asMentions(when, "key", "the entry never applies"),
    ...inTemplate(returns?.resource, unfilled),
    ...(returns?.private_when ?? []).flatMap((exception) => [
      ...asMentions(exception.when, "key", "the exception never holds"),
      ...inTemplate(exception.resource, unfilled),
    ]),
    ...inTemplate(sends?.resource, "the audience is always unknown"),
    ...asMentions(sends?.recipients ?? [], "value", "no recipient is ever found there"),
    ...inTemplate(carries, "what the call carries is never checked"),
    ...asMentions(privileged?.unless_vouched ?? [], "key", "the real argument needs no vouching"),
    ...asMentions(ask?.remember ?? [], "value", "one yes covers calls that differ in the real argument"),
    ...bindingsIn(at),
  ];
}
