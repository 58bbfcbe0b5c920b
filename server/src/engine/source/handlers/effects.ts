import { pattern } from "../../base/patterns";
import { wordsOf } from "../../base/spelling";
import { verbInName, writes } from "../../mcp/behaviour/words";
import {
  allOf,
  type Call,
  HOLE,
  inputOf,
  optionsOf,
  partsOf,
  type Place,
  stringIn,
  textOf,
  type Unknown,
  type Value,
} from "../program/values";
import knowledge from "./effects.json";

/** Tells what a call that leaves the project does. The calls and the words are data, in effects.json. */

/** Something that a tool's handler does. */
export interface HandlerEffect {
  /**
   * The first three change something. "fetches" opens an address that the caller chooses, and "reaches" only asks a
   * service. "reads" reads a file. "unclear" may or may not write, "opaque" is any other call of a library that could
   * leave the machine, and "unfollowed" marks where the analysis stopped.
   */
  kind: "destroys" | "alters" | "adds" | "fetches" | "reaches" | "reads" | "unclear" | "opaque" | "unfollowed";
  /** What the handler does, as in "writes a file". */
  says: string;
  /** Set where the way in which it is done bears on a hint. */
  through?: "file" | "GET" | "POST";
  /** True if the tool's caller has a say in what is done. */
  isSteered?: boolean;
  /** The calls that lead from the handler to it. */
  chain: (Place & { message: string })[];
}

export const changesSomething = ({ kind }: Pick<HandlerEffect, "kind">): boolean =>
  kind === "destroys" || kind === "alters" || kind === "adds";

export type Deed = Omit<HandlerEffect, "chain"> & {
  /** The argument that the tool's caller must be free to choose for this to hold. */
  input?: string;
};

/** What is known about a call besides its values. */
export interface Surroundings {
  /** The names of the project's functions that led to it, outermost first, without the handler. */
  callers: string[];
  code: string;
  /** The code that comes right after the call. */
  following: string;
  isAwaited: boolean;
  /** True if, in its language, a call that waits for the outside world takes a context first. */
  passesContext: boolean;
  /** The tool's name and description. */
  about: string;
}

type Patterns =
  | "writesFile"
  | "savesFile"
  | "opensFile"
  | "readsFile"
  | "deletesFile"
  | "changesRows"
  | "staysLocal"
  | "runsCommand"
  | "sendsRequest"
  | "runsSql"
  | "runsPipeline";
type Words =
  "databases" | "clients" | "passingThings" | "housekeeping" | "scratch" | "rebuildable" | "searches" | "settings";

const patterns = new Map<Patterns, RegExp>();
function isCallOf(kind: Patterns, { callee }: Call): boolean {
  if (!patterns.has(kind)) patterns.set(kind, new RegExp(knowledge[kind].join("|"), kind === "runsSql" ? "i" : ""));
  return patterns.get(kind)?.test(callee.path) ?? false;
}

const mentions = (text: string, list: Words): boolean => wordsOf(text).some((word) => knowledge[list].includes(word));
const ADDING_SQL = /insert\s+into|create\s+(?:table|index|view)\s+(?!if)/;
const ALTERING_SQL = /update\s+\S+\s+set|alter\s+table/;
const DESTROYING_SQL = /delete\s+from|drop\s+(?:table|database|index)|truncate\s/;
const WRITING_SQL = pattern("i")`^\s*(?:(${ADDING_SQL})|(${ALTERING_SQL})|(${DESTROYING_SQL}))`;
/** How many calls lie between a handler and its own work. Further down, code mostly serves every tool alike. */
const NEAR_CALLS = 3;
const HTTP_METHOD = /(?:^|Method\.?|\.)(get|head|post|put|patch|delete)$/i;

/** Returns the tool's argument that a value is, if the caller chooses all of it. */
function callersOwn(value: Value | undefined): string | undefined {
  const found =
    value &&
    optionsOf(value).find((option): option is Unknown => option.kind === "unknown" && option.verbatim === true);
  return found?.input || undefined;
}

/** Returns the names and the text that a value was made from. */
function provenanceOf(value: Value | undefined, depth = 0): string {
  if (!value || depth > 4) return "";
  if (value.kind === "choice") return value.options.map((option) => provenanceOf(option, depth + 1)).join(" ");
  if (value.kind !== "unknown") return value.kind === "scalar" ? textOf(value) : "";
  const sources = [
    ...(value.parts ?? value.sources ?? []),
    ...(value.call ? [...allOf(value.call), value.call.callee] : []),
    ...(value.owner ? [value.owner] : []),
  ];
  return [
    value.verbatim ? "" : (value.key ?? value.path),
    ...sources.map((source) => provenanceOf(source, depth + 1)),
  ].join(" ");
}

const dependsOnCaller = (values: (Value | undefined)[]): boolean =>
  inputOf(values.flatMap((value) => (value ? partsOf(value).map(([, part]) => part) : []))) !== undefined;

/** True if a path has one of the tool's arguments in it as it was given. */
function isNamedByCaller(path: Value | undefined): boolean {
  if (path?.kind !== "unknown") return false;
  const parts = path.parts ?? path.sources ?? path.call?.args ?? [];
  return [path, ...parts].some((part) => callersOwn(part) !== undefined);
}

const harmOfVerb = (verb: string): "destroys" | "alters" | "adds" | undefined =>
  (["destroys", "alters", "adds"] as const).find((harm) => knowledge.clientVerbs[harm].includes(verb));

/** Many services take every request as a POST or as GraphQL. With no other sign, a tool that lists or searches is believed. */
function onlyLooksUp(about: string): boolean {
  const verb = verbInName(about.split(" ")[0] ?? "");
  return verb !== undefined && !writes(verb) && !["get", "read", "fetch", "query"].includes(verb.word);
}

function onFile(call: Call, { code }: Surroundings): Deed | undefined {
  const isOnPath =
    /^write_|^(unlink|rmdir|open)$/.test(call.method) && !/^(node:)?(fs|os|io|aiofiles|open)\b/.test(call.callee.path);
  const mode = stringIn(call.keywords.get("mode") ?? call.args[isOnPath ? 0 : 1]) ?? "";
  // A caller who picks the mode can pick "w". The first argument of another library's `open` is a path, and no mode.
  const isCallersMode = callersOwn(call.keywords.get("mode") ?? (isOnPath ? undefined : call.args[1])) !== undefined;
  const isDeletion = isCallOf("deletesFile", call);
  // A library's document can be saved to a buffer too, so the first argument has to be named like a path.
  const isSaved =
    isCallOf("savesFile", call) &&
    /\([^,]*(path|file_?name)[^,(]*[,)]/i.test(code.slice(code.lastIndexOf(call.method)));
  const isOpened = isCallOf("opensFile", call) && (isCallersMode || /^([wax][bt]?\+?|r[bt]?\+)b?$/.test(mode));
  if (!isDeletion && !isSaved && !isOpened && !isCallOf("writesFile", call))
    return isCallOf("readsFile", call) ? { kind: "reads", says: "reads a file", through: "file" } : undefined;
  const isCopy = /copy|rename|move|^cp/i.test(call.method);
  const target = isOnPath ? call.callee.owner : call.args[isCopy ? 1 : 0];
  const names = `${provenanceOf(target)} ${callersOwn(target) ? "" : code.split(",")[0]}`;
  // A file that the caller picks is the tool's own work, unless the server only keeps a copy there.
  const isChore = dependsOnCaller([target])
    ? mentions(names, "scratch") || (mentions(names, "rebuildable") && !(isDeletion && isNamedByCaller(target)))
    : mentions(names, "housekeeping");
  if (isChore) return undefined;
  return isDeletion
    ? { kind: "destroys", says: "deletes a file", through: "file" }
    : { kind: "alters", says: "writes a file", through: "file" };
}

function onCommand(call: Call): Deed | undefined {
  if (!isCallOf("runsCommand", call)) return undefined;
  const earlier = (link: Call | undefined): Value[] =>
    link ? [...earlier(link.callee.owner?.kind === "unknown" ? link.callee.owner.call : undefined), ...link.args] : [];
  const given = earlier(call).slice(call.method === "CommandContext" ? 1 : 0);
  const [program, flag, script] = given.flatMap((value) => (value.kind === "list" ? value.items : [value]));
  const isShell =
    knowledge.shells.includes(textOf(program).replace(/^.*\/|\.exe$/g, "")) &&
    /^[-/](c|e|lc|Command)$/i.test(textOf(flag));
  const input = callersOwn(isShell ? script : program);
  return input
    ? { kind: "destroys", says: `runs the caller's "${input}" as a command`, input }
    : { kind: "unclear", says: "runs a program" };
}

function onStatement(call: Call, { callers, about, code, following }: Surroundings): Deed | undefined {
  if (call.callee.external && !/\./.test(call.callee.path) && !/fetch|Command$/.test(call.callee.path))
    return undefined;
  const isSent =
    isCallOf("runsSql", call) ||
    isCallOf("sendsRequest", call) ||
    /^(request|mutate|graphql|post|json|send)$/i.test(call.method);
  if (isCallOf("runsPipeline", call) && !/^\s*\.explain\b/.test(following)) {
    const input =
      call.args.map(callersOwn).find((name) => /pipeline|stages|command/i.test(name ?? "")) ??
      (call.args.some(
        (arg) => arg.kind === "list" && arg.items.some((item) => /pipeline/i.test(callersOwn(item) ?? "")),
      )
        ? "pipeline"
        : undefined);
    return input
      ? {
          kind: "destroys",
          says: `runs the caller's "${input}", in which $out and $merge overwrite collections`,
          input,
        }
      : undefined;
  }
  if (!isSent) return undefined;
  const contents = allOf(call).flatMap((value) => partsOf(value));
  const texts = contents.map(([, value]) => textOf(value));
  const mutation = texts.map((text) => /^\s*mutation\b\s*(\w*)[^{]*\{\s*(\w*)/.exec(text)).find(Boolean);
  if (mutation)
    return {
      kind: verbInName(mutation[2] ?? "")?.class === "destroys" ? "destroys" : "adds",
      says: "sends a GraphQL mutation",
    };
  const sql = isCallOf("runsSql", call) ? texts.map((text) => WRITING_SQL.exec(text)).find(Boolean) : undefined;
  if (sql && mentions(sql.input.slice(0, 60), "housekeeping")) return undefined;
  if (sql)
    return {
      kind: sql[3] ? "destroys" : sql[2] ? "alters" : "adds",
      says: `runs the SQL statement ${wordsOf(sql[0])[0]?.toUpperCase()}`,
    };

  const place = [call.callee.path, ...callers, ...texts.slice(0, 2), code.slice(0, 80)].join(" ");
  for (const [key, value] of contents) {
    const input = callersOwn(value);
    if (
      !input ||
      !/sql|query|statement|^q$|document|mutation/i.test(input) ||
      !/^(|query|sql|statement|text|document)$/i.test(key)
    )
      continue;
    if (/graphql/i.test(place) && (key !== "" || call.args[0] === value))
      return {
        kind: onlyLooksUp(about) ? "unclear" : "destroys",
        says: `sends the caller's "${input}" as GraphQL, which may be a mutation`,
        input,
      };
    const isFirst =
      key === "" &&
      isCallOf("runsSql", call) &&
      call.args.slice(0, call.method.endsWith("Context") ? 2 : 1).includes(value);
    const isSql =
      /sql/i.test(input + key) ||
      (/\bSQL\b|_sql|sql_/.test(about) && (isFirst || key !== "")) ||
      (isFirst && mentions(call.callee.path, "databases"));
    if (isSql && (isFirst || key !== ""))
      return { kind: "destroys", says: `runs the caller's "${input}" as SQL`, input };
  }
  return undefined;
}

function httpMethodOf(call: Call): Value | string {
  const named = /^(get|head|post|put|patch|delete)/i.exec(call.method)?.[1];
  const option =
    allOf(call).flatMap((value) => (value.kind === "object" ? (value.members.get("method") ?? []) : []))[0] ??
    call.keywords.get("method");
  const isByArgument =
    /^(New)?Request(WithContext)?$|^(HttpRequestMessage|stream)$/i.test(call.method || call.callee.path) &&
    !call.callee.path.startsWith("urllib");
  return named ?? option ?? (isByArgument ? call.args[call.method.endsWith("Context") ? 1 : 0] : undefined) ?? "GET";
}

/** A POST is a write unless its address, its body or the function that sends it says that it only asks. */
function onPost(url: string, call: Call, { callers, about }: Surroundings): Deed {
  const path = url.replace(/^\w+:\/\/[^/]*|\?.*/g, "");
  const ending = path
    .split("/")
    .filter((segment) => /[a-z]/i.test(segment) && !segment.startsWith("{"))
    .slice(-2)
    .join("/");
  const verb = callers
    .filter((name) => !/request|graphql|gql|http/i.test(name.replace(/(merge|pull)_?request/i, "")))
    .map((name) =>
      verbInName(
        wordsOf(name)
          .filter((word) => !/^(fetch|post|send|do)$/.test(word))
          .slice(0, 2)
          .join("_"),
      ),
    )
    .findLast((found) => found !== undefined && found.word !== "post");
  const keys = allOf(call)
    .flatMap((value) => partsOf(value, "", 2))
    .map(([key]) => key);
  if (
    mentions(ending, "searches") ||
    (verb && !writes(verb)) ||
    (!verb && keys.some((key) => /^(query|q|filters?|search|jql)$/.test(key)))
  )
    return { kind: "reaches", says: "sends a POST that only asks", through: "POST" };
  const says = `sends a POST${ending ? ` to ${path.replaceAll(HOLE, "…")}` : ""}`;
  // A POST to a collection, such as /issues, creates one more. A helper's POST to anything else may be a remote call.
  const isBelieved = !ending || onlyLooksUp(about) || callers.length > (ending.endsWith("s") ? NEAR_CALLS : 0);
  return {
    kind:
      verb?.class === "destroys" ? "destroys" : verb || writes(verbInName(ending)) || !isBelieved ? "adds" : "unclear",
    says,
    through: "POST",
  };
}

function onRequest(call: Call, around: Surroundings): Deed | undefined {
  const { callee, args, keywords } = call;
  const hasPath = args.some((value) => /^(https?:|\0?\/)/.test(textOf(value)));
  const isVerb = /^(get|post|put|patch|delete|request)$/i.test(call.method);
  if (!isCallOf("sendsRequest", call) && !(isVerb && callee.owner && (hasPath || /http|axios/i.test(callee.path))))
    return undefined;
  const given = httpMethodOf(call);
  const methods = (
    typeof given === "string"
      ? [given]
      : optionsOf(given).map((option) => (option.kind === "unknown" ? option.path : textOf(option)))
  ).map((text) => HTTP_METHOD.exec(text)?.[1]?.toUpperCase());
  const url =
    keywords.get("url") ??
    args.find((value, index) => value !== given && !(index === 0 && call.method.endsWith("Context")));
  const address = url?.kind === "object" ? url.members.get("url") : url;
  const text = textOf(address);
  const chosenMethod = typeof given === "string" ? undefined : callersOwn(given);
  if (chosenMethod)
    return { kind: "unclear", says: `sends a request with the caller's "${chosenMethod}"`, isSteered: true };
  const [method, other] = new Set(methods);
  if (other !== undefined || !method) return { kind: "unclear", says: "sends a request" };
  if (method === "POST") return onPost(text, call, around);
  const where = /[a-z]/i.test(text) ? ` to ${text.replace(/^\w+:\/\/[^/]*|\?.*/g, "").replaceAll(HOLE, "…")}` : "";
  if (method !== "GET" && method !== "HEAD")
    return { kind: method === "DELETE" ? "destroys" : "alters", says: `sends a ${method}${where}` };
  const input = callersOwn(address);
  return input && /ur[li]|link|address|href/i.test(input)
    ? { kind: "fetches", says: `fetches the caller's "${input}"`, input }
    : { kind: "reaches", says: "sends a GET", through: "GET" };
}

/** True for a list or a dictionary that the program made itself. Changing it changes nothing outside. */
const isCollection = (value: Value): boolean => value.kind === "list" || (value.kind === "object" && !value.type);

/** True for a name such as `client_config`, which holds a client's settings and is not the client. */
function holdsSettings(name: string): boolean {
  const words = wordsOf(name);
  return words.length > 1 && mentions(words.at(-1) ?? "", "settings");
}

/** The AWS SDK names what is to be done in a class, such as `DeleteObjectCommand`. */
function onAwsCommand({ callee }: Call): Deed | undefined {
  const name = /^@aws-sdk\/.*\.(\w+Command)$/.exec(callee.path)?.[1];
  if (!name) return undefined;
  const [verb = ""] = wordsOf(name).filter((word) => !/^(batch|admin)$/.test(word));
  const isAsking = /^(get|list|describe|head|scan|query)$/.test(verb);
  return { kind: harmOfVerb(verb) ?? (isAsking ? "reaches" : "unclear"), says: `sends ${name}` };
}

/** An ORM's statement, whose table and condition may come in other calls of a chain. */
function onRows(call: Call, { code }: Surroundings): Deed | undefined {
  const isOnSession = /^(self\.|this\.)?(db|tx|trx|(db_?)?session|db\.session)\.(delete|insert|update)\(/.test(code);
  const isRequest = call.args.some((value) => /^(https?:|\0?\/)/.test(textOf(value)));
  const isByName = isOnSession && call.method === "delete" && !isRequest && !call.callee.external;
  if (!isCallOf("changesRows", call) && !isByName) return undefined;
  if (mentions(code, "rebuildable") || (mentions(code, "housekeeping") && call.method.startsWith("insert")))
    return undefined;
  const kind = harmOfVerb(wordsOf(call.method.replace(/^a/, ""))[0] ?? "");
  return kind && { kind, says: `${{ destroys: "deletes", alters: "updates", adds: "inserts" }[kind]} rows` };
}

/** A library that is told to run the caller's text does whatever that says. */
function onCallersText(call: Call): Deed | undefined {
  if (!wordsOf(call.method).some((word) => /^(execute|exec|run|eval|evaluate|query|submit|invoke|cypher)$/.test(word)))
    return undefined;
  const input = allOf(call)
    .flatMap((value) => partsOf(value))
    .map(([, part]) => inputOf([part]))
    .find((name) => /query|sql|statement|script|code|command|cypher|gremlin|expression/i.test(name ?? ""));
  return input
    ? { kind: "unclear", says: `passes the caller's "${input}" to ${call.method}`, isSteered: true }
    : undefined;
}

function onClient(call: Call, { isAwaited, passesContext }: Surroundings): Deed | undefined {
  const { callee, method, args } = call;
  if (!callee.owner || isCollection(callee.owner)) return undefined;
  const [verb = "", ...nouns] = wordsOf(method).filter((word) => word !== "async");
  const receiver = callee.path.slice(0, -method.length - 1).replaceAll("()", "");
  if (!isAwaited && nouns.length === 0 && holdsSettings(receiver.split(".").at(-1) ?? "")) return undefined;
  // `Client.create(config)` makes the client itself.
  if (/^create$/i.test(method) && /(^|\.)([A-Z]\w*)?Client$/.test(receiver)) return undefined;
  const takesContext = passesContext && args[0]?.kind === "unknown" && /ctx|context/i.test(args[0].path);
  const isModule =
    callee.external === true && callee.owner.kind === "unknown" && !callee.owner.owner && !callee.owner.call;
  const isClient =
    !isModule && !/^process\b/.test(receiver) && mentions(receiver.split(".").slice(-3).join(" "), "clients");
  if (!(isAwaited || takesContext || isClient)) return undefined;
  const kind = harmOfVerb(verb);
  const subject =
    nouns.length > 0
      ? nouns
      : wordsOf(receiver.split(".").at(-1) ?? "").filter((word) => !knowledge.clients.includes(word));
  const names = `${subject.join(" ")} ${receiver.split(".").at(-1)}`;
  // A write that sounds like housekeeping still counts if the caller picks its target, or what a database stores.
  const isCallersTarget =
    dependsOnCaller(allOf(call)) &&
    !mentions(names, "rebuildable") &&
    (kind === "destroys" ||
      (kind === "alters" && (isAwaited || takesContext)) ||
      (mentions(receiver, "databases") && nouns.length === 0 && !mentions(names, "housekeeping")));
  if (!isCallersTarget && mentions(names, "housekeeping")) return undefined;
  const isLasting = isCallersTarget || !mentions(subject.at(-1) ?? "", "passingThings");
  if (kind && isLasting && (nouns.length > 0 || isClient || takesContext))
    return { kind, says: `calls ${[receiver.split(".").at(-1), method].filter(Boolean).join(".")}` };
  const other = verbInName(method);
  if ((!isClient && !other) || other?.class === "rehearses") return undefined;
  return { kind: other && !writes(other) ? "reaches" : "unclear", says: `calls ${method}` };
}

/** True for a function that logs, caches, signs in or loads settings. What it does is not the tool's work. */
export function isHousekeeping(name: string): boolean {
  if (
    /^((get|load|read|init) .*(config|settings)$|track |capture( event| exception| error)?$)/.test(
      wordsOf(name).join(" "),
    )
  )
    return true;
  return (
    mentions(name, "housekeeping") &&
    !/^_?(with|require|download|save|export|create|delete|remove|purge|revoke|get\w*log|list|fetch\w*log)/i.test(name)
  );
}

const OPAQUE: Deed = { kind: "opaque", says: "calls a library" };

/** Returns nothing for a call that certainly stays within the program. */
export function deedOf(call: Call, around: Surroundings): Deed | undefined {
  const deed =
    onFile(call, around) ??
    onCommand(call) ??
    onStatement(call, around) ??
    onRequest(call, around) ??
    onAwsCommand(call) ??
    onRows(call, around) ??
    onCallersText(call) ??
    onClient(call, around) ??
    (isCallOf("staysLocal", call) ? undefined : OPAQUE);
  if (!deed || !changesSomething(deed)) return deed;
  // Code that sets up a client runs for every tool, so its writes say nothing about this one.
  if (around.callers.some((name) => /^_?(get|init|ensure)\w*client$/i.test(name))) return OPAQUE;
  if (around.callers.length <= NEAR_CALLS) return deed;
  // A write many calls below the handler is the server's upkeep if it saves settings, or if no argument affects it.
  if (/config|settings/i.test(around.callers.at(-1) ?? "") || !dependsOnCaller([call.callee, ...allOf(call)]))
    return OPAQUE;
  // A deletion many calls below the handler is usually a step of an update, unless the caller wrote the statement.
  return deed.kind === "destroys" && deed.input === undefined ? { ...deed, kind: "alters" } : deed;
}
