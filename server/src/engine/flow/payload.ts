import isEqual from "fast-deep-equal";
import type { Node } from "../document/node";
import { asList, child, type Json, type JsonObject, objectsIn } from "../json";
import { blocksOf } from "../survey/results";

/** The data in a result that `has` can look at. */
export interface Payload {
  parts: { value: Json; node: Node }[];
  /** Whether the result may hold more than `parts` shows. */
  opaque: boolean;
}

function dataIn(block: Node): Json | undefined {
  const text = block.get("type").value === "text" ? block.get("text").string : undefined;
  if (text === undefined || !/^\s*[{[]/.test(text)) return undefined;
  try {
    return JSON.parse(text) as Json;
  } catch {
    return undefined;
  }
}

export function payloadOf(result: Node): Payload {
  const structured = result.get("structuredContent");
  const blocks = blocksOf(result);
  const parts = blocks.flatMap((block) => {
    const value = dataIn(block);
    return value === undefined ? [] : [{ value, node: block.get("text") }];
  });
  if (structured.value !== undefined && structured.value !== null)
    return { parts: [{ value: structured.value, node: structured }, ...parts], opaque: false };
  return { parts, opaque: blocks.length === 0 || parts.length < blocks.length };
}

export function hasMembers(object: JsonObject, wanted: JsonObject): boolean {
  return Object.entries(wanted).every(([key, values]) =>
    asList(values).some((value) => isEqual(child(object, key), value)),
  );
}

/** The part of the payload in which some object, at any depth, passes the test. */
export function findInPayload({ parts }: Payload, test: (object: JsonObject) => boolean): Node | undefined {
  return parts.find(({ value }) => {
    for (const object of objectsIn(value)) if (test(object)) return true;
    return false;
  })?.node;
}
