import { unique } from "../base/collections";
import { parsePointer } from "../base/json";
import type { Arguments } from "./arguments";
import { inCaseOf } from "./dialect";
import { namesOf } from "./items/item";
import { pointerOf } from "./items/pointer";

/** A template names a resource by the arguments of a call, as in `repo:{owner}/{repo}`. */

export const PLACEHOLDER = /\{([^{}]+)\}/g;
const MOST_RESOURCES = 1000;

export function placeholderPath(placeholder: string): string[] {
  return parsePointer(pointerOf(placeholder));
}

export function placeholdersOf(template: string): string[] {
  return Array.from(template.matchAll(PLACEHOLDER), ([, placeholder = ""]) => placeholder);
}

export function pointersIn(template: string): string[] {
  return unique(placeholdersOf(template).map(pointerOf));
}

/** One resource for each combination of the arguments' items. Returns nothing if the template is unfilled. */
export function fill(template: string | undefined, args: Arguments): string[] | undefined {
  if (template === undefined) return undefined;
  let combinations: ReadonlyMap<string, string>[] = [new Map()];
  for (const pointer of pointersIn(template)) {
    const { items } = args.read(pointer);
    const names = namesOf(items);
    if (names.length === 0 || names.length < items.length || combinations.length * names.length > MOST_RESOURCES)
      return undefined;
    combinations = combinations.flatMap((chosen) => names.map((name) => new Map([...chosen, [pointer, name]])));
  }
  const resources = combinations.map((chosen) =>
    template.replace(PLACEHOLDER, (_, placeholder: string) => chosen.get(pointerOf(placeholder)) ?? ""),
  );
  return unique(resources.map((resource) => inCaseOf(args.dialect, resource)));
}
