import { nameIn, type Term } from "../lowering/terms";
import { placeOf } from "../program/scope";
import { ABSENT, derivedFrom, positional, scalar, type Scope, UNKNOWN, type Value } from "../program/values";
import type { PathRunner } from "./runner";

/** Expressions that mean more than their parts do, and so are read whole. */

const KINDS_OF_IDIOM = new Set<Term["kind"]>(["member", "assign", "operator", "call"]);

const isCache = (term: Term | undefined): boolean => /cache|memo$/i.test(nameIn(term) ?? "");

/** A cache holds only what the code around it would work out anyway, so it is taken to be empty until the handler fills it. */
function cacheAccess(runner: PathRunner, term: Term, scope: Scope): Value | undefined {
  const held = (cache: Term): Value => runner.index(runner.caches, scalar(nameIn(cache)));
  const put = (cache: Term, value: Term): Value => {
    runner.store(runner.caches, scalar(nameIn(cache)), runner.evaluate(value, scope));
    return held(cache);
  };
  const isEntry = (entry: Term): entry is Term & { kind: "member" } =>
    entry.kind === "member" && entry.key.kind !== "literal" && isCache(entry.owner);
  if (isEntry(term)) return held(term.owner);
  if (term.kind === "assign") return isEntry(term.target) ? put(term.target.owner, term.value) : undefined;
  if (term.kind === "operator") return term.operator === "in" && isCache(term.operands[1]) ? scalar(false) : undefined;
  if (term.kind !== "call" || term.callee.kind !== "member" || !isCache(term.callee.owner)) return undefined;
  const method = nameIn(term.callee) ?? "";
  if (/^(has|contains_?key|TryGetValue)$/i.test(method)) return scalar(false);
  const [key, value] = term.args;
  if (value) return /^(set|insert|Store)$/.test(method) ? put(term.callee.owner, value) : undefined;
  return key && /^(get|Load)$/.test(method) ? held(term.callee.owner) : undefined;
}

/** Reads `promise.catch(recover)` and `promise.then(succeed, recover)`. */
function recovery(runner: PathRunner, term: Term, scope: Scope): Value | undefined {
  if (term.kind !== "call" || term.callee.kind !== "member") return undefined;
  const { callee, args } = term;
  const method = nameIn(callee);
  const [succeed, recover] = method === "catch" ? [undefined, args[0]] : args;
  if (!recover || (method !== "catch" && method !== "then")) return undefined;
  const call = (callback: Term, given: Value): Value =>
    runner.call(runner.evaluate(callback, scope), positional(given), placeOf(term, scope));
  const body = (): Value => {
    const value = runner.evaluate(callee.owner, scope);
    return succeed ? call(succeed, value) : value;
  };
  return runner.recovering(body, [() => call(recover, { ...UNKNOWN, errorOf: derivedFrom([]) })]);
}

/** Reads `delete owner.key`, and Go's `delete(owner, key)`. */
function deletion(runner: PathRunner, term: Term, scope: Scope): Value | undefined {
  const [member] = term.kind === "operator" && term.operator === "delete" ? term.operands : [];
  const isCall = term.kind === "call" && term.callee.kind === "name" && term.callee.name === "delete";
  const [owner, key] = member?.kind === "member" ? [member.owner, member.key] : isCall ? term.args : [];
  if (!owner || !key) return undefined;
  runner.store(runner.evaluate(owner, scope), runner.evaluate(key, scope), ABSENT);
  return ABSENT;
}

/** Returns nothing unless the term is such an expression. */
export function evaluateIdiom(runner: PathRunner, term: Term, scope: Scope): Value | undefined {
  if (!KINDS_OF_IDIOM.has(term.kind)) return undefined;
  return cacheAccess(runner, term, scope) ?? recovery(runner, term, scope) ?? deletion(runner, term, scope);
}
