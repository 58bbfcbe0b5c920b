import { and, NEVER } from "../../source/program/conditions";
import { inScenario, publicAfterFailure } from "../../source/results/scenarios";
import { whenAllGoesWell } from "../../source/results/summary";
import { type Blame, blameLabel, type Handler } from "./in-source";
import { visibilityIn } from "./visibility";

/** Finds the code that labels a private container's result public when a call fails, such as the look-up of its visibility. */
export function fallbackToPublic(handler: Handler): Blame | undefined {
  const found = visibilityIn(handler).laxIfPrivate ? undefined : publicAfterFailure(handler.ways);
  if (!found) return undefined;
  const candidates = handler.summary.fallbacks.filter(
    ({ when }) => whenAllGoesWell(when) === NEVER && and(inScenario(when, found.scenario), found.when) !== NEVER,
  );
  const fallback = candidates.find(({ constant }) => constant === undefined) ?? candidates[0];
  const blame = blameLabel(found, "private");
  if (!fallback || fallback.at.start === found.site?.at.start) return blame;
  const { at, constant } = fallback;
  const value = constant === "public" ? "private" : !constant;
  return {
    chain: [
      ...blame.chain,
      { ...at, message: constant === undefined ? "ignores the error" : "stands in for the answer" },
    ],
    repair: constant === undefined ? undefined : { title: "Fall back to private", value },
  };
}
