import type { Axis } from "../../monitor/claims";
import type { Primitive } from "../lowering/terms";
import type { Fallback } from "../paths/tests";
import { and, anyOf, type Condition, NEVER, not, or, substitute, without } from "../program/conditions";
import type { Place } from "../program/values";

/** What a tool's results are labelled, for each way in which its handler returns. */

export type Step = Place & { message: string };

/** Where one half of a label is decided. */
export interface LabelSite {
  at: Place;
  /** The calls that lead there from the handler. */
  chain: Step[];
  /** The value that would make the label strict, if it can be written at `at`. */
  strictValue?: Primitive;
}

/** The conditions under which a label's confidentiality, or its integrity, is lax, strict or unreadable. Otherwise it is absent. */
export interface Claims {
  /** Public, or trusted. */
  lax: Condition;
  strict: Condition;
  /** It is set by code that could not be followed. */
  unread: Condition;
  /** Where the lax claims are made. */
  sites: { when: Condition; site: LabelSite }[];
}

export interface Way extends Record<Axis, Claims> {
  when: Condition;
  /** The handler's return statement. */
  at: Place;
  isError: boolean;
  /** A "message" is a fixed text, or repeats the caller's arguments. A "failure" quotes an error. */
  holds: "data" | "failure" | "message";
  /** When it has a label, or may have one that could not be read. */
  labelled: Condition;
  /** For each item of a list in the result that can be left out, when it is there. */
  filters: Condition[];
  /** What the handler asked its service for, such as `state` and "published". */
  requested: [key: string, value: Primitive][];
  /** The part of the return statement that gives the result. */
  expression: Place;
  /** The brackets of the literal that makes the result. */
  literal?: Place;
  /** False for plain data, of which the SDK makes the result. */
  isResult: boolean;
  /** False if the same expression may give nothing instead, as in Go beside an error. */
  isOnlyResult: boolean;
  hasMeta: boolean;
}

export interface ResultSummary {
  ways: Way[];
  fallbacks: Fallback[];
  /** True if `failClosed` labels whatever the handler throws or forgets. */
  failsClosed: boolean;
  /** True if the handler is too long or too deep to follow to its end. */
  isCutShort: boolean;
}

export const UNFOLLOWED: ResultSummary = { ways: [], fallbacks: [], failsClosed: false, isCutShort: true };
export const AXES: readonly Axis[] = ["private", "untrusted"];
export const LAX_WORDS = { private: "public", untrusted: "trusted" };
export const NO_CLAIMS: Claims = { lax: NEVER, strict: NEVER, unread: NEVER, sites: [] };

/** Where several claims hold together, the strictest counts. */
export function strictestOf(all: readonly Claims[]): Claims {
  const strict = anyOf(all.map((claims) => claims.strict));
  const unread = without(anyOf(all.map((claims) => claims.unread)), strict);
  const lax = without(anyOf(all.map((claims) => claims.lax)), or(strict, unread));
  return { lax, strict, unread, sites: all.flatMap(({ sites }) => sites) };
}

/** Narrows a condition to the runs in which nothing fails. */
export function whenAllGoesWell(condition: Condition): Condition {
  return substitute(condition, ({ meaning }) => meaning.usually);
}

/** The ways that return data. A handler that only ever gives messages is judged by those. */
export function dataWaysOf({ ways }: ResultSummary): Way[] {
  const withData = ways.filter(({ holds }) => holds === "data");
  return withData.length > 0 ? withData : ways.filter(({ isError }) => !isError);
}

export const claimsIn = (ways: readonly Way[], axis: Axis): Claims => strictestOf(ways.map((way) => way[axis]));

export const isReadLabel = (way: Way): boolean => AXES.some((axis) => or(way[axis].lax, way[axis].strict) !== NEVER);

/** True if some result is seen to have a label. */
export const hasLabel = (summary: ResultSummary | undefined): boolean => summary?.ways.some(isReadLabel) ?? false;

export const labelsErrors = (summary: ResultSummary | undefined): boolean =>
  summary !== undefined && (summary.failsClosed || summary.ways.some((way) => way.isError && isReadLabel(way)));

export const isUnread = ({ ways, isCutShort }: ResultSummary): boolean =>
  isCutShort || ways.some((way) => AXES.some((axis) => way[axis].unread !== NEVER));

/** True if a way goes without a label for some arguments, whatever the data and the settings are. */
export function lacksLabel({ when, labelled, isError }: Way): boolean {
  if (labelled === NEVER) return true;
  if (isError) return false;
  const byArguments = (condition: Condition): Condition =>
    substitute(condition, ({ meaning }) => meaning.usually ?? (meaning.role === "argument" ? undefined : "either"));
  const withLabel = byArguments(labelled);
  return withLabel !== NEVER && and(byArguments(when), not(withLabel)) !== NEVER;
}

/** Returns a summary whose places have been changed, as after an edit above them. */
export function withPlaces(summary: ResultSummary, move: <At extends Place>(place: At) => At): ResultSummary {
  const moved = (claims: Claims): Claims => ({
    ...claims,
    sites: claims.sites.map(({ when, site }) => ({
      when,
      site: { ...site, at: move(site.at), chain: site.chain.map(move) },
    })),
  });
  const ways = summary.ways.map((way) => ({
    ...way,
    at: move(way.at),
    private: moved(way.private),
    untrusted: moved(way.untrusted),
    expression: move(way.expression),
    literal: way.literal && move(way.literal),
  }));
  return { ...summary, ways, fallbacks: summary.fallbacks.map((fallback) => ({ ...fallback, at: move(fallback.at) })) };
}
