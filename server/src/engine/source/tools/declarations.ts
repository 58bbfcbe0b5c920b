import { groupBy, unique, uniqueBy } from "../../base/collections";
import { placeOf } from "../program/scope";
import { type Closure, either, type ObjectValue, optionsOf, type Place, UNKNOWN, type Value } from "../program/values";
import { HINTS, holdsHints } from "./definition";
import { converterOf } from "./search";
import { CERTAINTIES, type HintSlot, isWithin, nameOf, type Sighting } from "./sighting";

/** All that was seen of one tool, put together. */
export interface Declaration {
  name?: string;
  definition: ObjectValue;
  /** Where its name is given. Findings go here if what they are about is written in another file. */
  anchor: Place;
  whole: Place;
  handlers: Closure[];
  objects: ObjectValue[];
  slot?: HintSlot;
  isRegistered?: boolean;
}

const idOf = (place: Place | undefined): string => `${place?.path} ${place?.start}`;
const rankOf = ({ certainty }: Sighting): number => CERTAINTIES.indexOf(certainty);

function anchorOf(sighting: Sighting): Place | undefined {
  const name = nameOf(sighting);
  // A name that a base class works out is declared by the class that inherits it.
  const [made] = sighting.places;
  if (name?.isComputed && sighting.object?.type?.kind === "class" && made && !isWithin(name.usedAt ?? name.at, made))
    return { ...made, end: made.start + 1 };
  return name?.usedAt ?? name?.at ?? sighting.definition.origins?.get("name")?.value ?? sighting.places[0];
}

function descriptionAt({ definition }: Sighting): Place | undefined {
  const description = definition.members.get("description");
  return description?.kind === "scalar" ? description.at : undefined;
}

function hintsOf({ definition }: Sighting): Map<string, Value> {
  const annotations = definition.members.get("annotations");
  return annotations?.kind === "object" ? annotations.members : new Map<string, Value>();
}

const knownHints = (sighting: Sighting): number =>
  [...hintsOf(sighting).values()].filter(({ kind }) => kind === "scalar").length;

/** Sightings of one name are one tool if they share the place of their name or description. Otherwise they are variants. */
function variantsOf(namesakes: Sighting[]): Sighting[][] {
  let variants: Sighting[][] = [];
  for (const sighting of namesakes) {
    const anchor = idOf(anchorOf(sighting));
    const description = descriptionAt(sighting);
    const isSame = (other: Sighting): boolean =>
      idOf(anchorOf(other)) === anchor ||
      (description !== undefined && idOf(descriptionAt(other)) === idOf(description));
    const joined = variants.filter((variant) => variant.some(isSame));
    variants = [...variants.filter((variant) => !joined.includes(variant)), [...joined.flat(), sighting]];
  }
  // An object that merely describes a tool which is registered elsewhere, such as an entry of a catalogue, is no variant.
  const isSure = (variant: Sighting[]): boolean => variant.some((sighting) => rankOf(sighting) > 0);
  return variants.some(isSure) ? variants.filter(isSure) : variants;
}

/** A hint on which equally sure sightings differ depends on something, and so is unknown. */
function withAgreedHints(best: Sighting, peers: Sighting[]): Value | undefined {
  const annotations = best.definition.members.get("annotations");
  if (annotations?.kind !== "object") return annotations;
  const members = new Map(annotations.members);
  for (const hint of HINTS) {
    const stated = peers
      .flatMap((peer) => hintsOf(peer).get(hint) ?? [])
      .flatMap(optionsOf)
      .filter((value) => value.kind === "scalar" && typeof value.value === "boolean");
    if (members.has(hint) && stated.length > 0 && either(stated).kind === "choice") members.set(hint, UNKNOWN);
  }
  return { ...annotations, members };
}

function merge(variant: Sighting[]): Declaration | undefined {
  const ordered = variant.toSorted((a, b) => rankOf(b) - rankOf(a) || knownHints(b) - knownHints(a));
  const [best] = ordered;
  const original = variant.find(
    (sighting) =>
      isWithin(descriptionAt(sighting), sighting.places[0]) &&
      isWithin(anchorOf(sighting), { ...(sighting.places[0] as Place), start: 0, end: Infinity }),
  );
  const anchor = best && anchorOf(original ?? best);
  if (!best || !anchor) return undefined;
  const definition: ObjectValue = {
    ...best.definition,
    members: new Map(best.definition.members),
    origins: new Map(best.definition.origins),
  };
  const annotations = withAgreedHints(
    best,
    ordered.filter((sighting) => rankOf(sighting) === rankOf(best)),
  );
  if (annotations) definition.members.set("annotations", annotations);
  // What a wrapper made unknown, such as a schema that it converts, is taken from the object that it was given.
  for (const { definition: other } of ordered)
    for (const [key, value] of other.members) {
      const own = definition.members.get(key);
      const isLost = own
        ? own.kind !== "scalar" && own.kind !== "object" && !holdsHints(own)
        : definition.rest !== undefined;
      if (!isLost || (value.kind === "unknown" && !value.call)) continue;
      definition.members.set(key, value);
      const origin = other.origins?.get(key);
      if (origin) definition.origins?.set(key, origin);
    }
  const name = original?.definition.members.get("name");
  if (name) definition.members.set("name", name);

  const around = variant.flatMap(({ places }) => places).filter((place) => isWithin(anchor, place));
  const whole = around.toSorted((a, b) => a.end - a.start - (b.end - b.start))[0] ?? original?.places[0] ?? anchor;
  const handlers = uniqueBy(
    ordered.toReversed().flatMap((sighting) => sighting.handlers),
    ({ term, scope }) => idOf(placeOf(term, scope)),
  );
  const slot = variant.find(
    ({ slot: own }) => own?.isOwn === true || isWithin(own?.at, whole) || isWithin(whole, own?.at),
  )?.slot;
  return {
    name: nameOf(best)?.value,
    definition,
    anchor,
    whole,
    handlers,
    objects: unique(variant.flatMap(({ object }) => object ?? [])),
    slot,
    isRegistered: best.certainty === "registered",
  };
}

/** Returns the registrations that never showed a name. */
export function namelessIn(sightings: Sighting[]): Sighting[] {
  const sites = groupBy(
    sightings.filter(({ certainty }) => certainty === "registered"),
    ({ places }) => idOf(places[0]),
  );
  return [...sites.values()].filter((site) => !site.some(nameOf)).map(([first]) => first);
}

export function declarationsOf(sightings: Sighting[]): Declaration[] {
  const named = sightings.filter((sighting) => nameOf(sighting)?.value);
  // A converter may add a prefix. The name that reaches the SDK is the real one.
  const registered = groupBy(
    named.filter(({ certainty }) => certainty === "registered"),
    (sighting) => idOf(anchorOf(sighting)),
  );
  const finalName = (sighting: Sighting): string | undefined => {
    const [only, ...others] = unique(
      registered.get(idOf(anchorOf(sighting)))?.map((other) => nameOf(other)?.value) ?? [],
    );
    return only !== undefined && others.length === 0 && only.includes(nameOf(sighting)?.value ?? "")
      ? only
      : nameOf(sighting)?.value;
  };
  // A tool whose name is computed can still be checked, unless it is a wrapper's stand-in for other tools.
  const computed = namelessIn(sightings).filter(
    (sighting) => !converterOf(sighting) && sighting.places.length === 1 && sighting.definition.members.size > 1,
  );
  return [
    ...[...groupBy(named, finalName).values()].flatMap(variantsOf),
    ...computed.map((sighting) => [sighting]),
  ].flatMap((variant) => merge(variant) ?? []);
}
