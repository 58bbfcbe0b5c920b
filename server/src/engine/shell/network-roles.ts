import { matchesGlob } from "../base/glob";
import { anyPattern } from "../base/patterns";
import { quote } from "../base/wording";
import knowledge from "../knowledge/shell.json";
import type { Destination } from "./action";
import { asUrl, isRemotePlace, URL_START } from "./addresses";
import type { ReadCommand } from "./arguments";
import { copyTo, read, valuesIn, write } from "./file-roles";
import type { Invocation } from "./line";
import { lastName } from "./paths";
import { edited, literal, type Value } from "./value";

/** Whom a command talks to, and whether it only asks or also gives. */

const FORGE = "github.com";
const FORGE_ADDRESS = /^https:\/\/github\.com\/([\w.-]+\/[\w.-]+)/i;
const DISCUSSION = /^\w+ (pr|issue|run|workflow) |\/(pulls|issues|actions|check-runs|deployments)\b/;
const POST_TO_DISCUSSION = /\/(issues|pulls|comments|labels|milestones)\b(?!.*\/merge\b)/;
const RESTART_OF_RUN = /\/actions\/runs\/\w+\/(rerun|cancel)/;
/** The writes to the forge's API that are posts. Any other may change who can see or do what. */
const POST = anyPattern([POST_TO_DISCUSSION, RESTART_OF_RUN]);
const OWN_REPOSITORY = /^(\{owner\}\/\{repo\}|:owner\/:repo)$/;
/** curl reads `@file`, `name=@file`, `name@file` and `name=<file`. */
const FILE_IN_DATA = /^(?:[\w.[\]-]*=?@|[\w.[\]-]+=<)/;

function siteOf(call: Invocation, value: Value): Destination[] {
  if (value.isKnown && /^file:/i.test(value.text)) {
    read(
      call,
      edited(value, (text) => text.replace(/^file:(\/\/[^/]*)?/i, "")),
    );
    if (/[%{[]/.test(value.text)) call.cannotWorkOut(value, "a path");
    return [];
  }
  if (!value.isKnown || value.pattern?.of === "program") call.cannotWorkOut(value, "an address");
  return [{ is: "url", url: asUrl(value.text) }];
}

function folderOf(call: Invocation): string {
  return call.scope.folder ?? "/";
}

function remotesOf(call: Invocation, command: ReadCommand): Destination[] {
  const given = valuesIn(command, "remote");
  const named = given.length === 0 && command.description.fetches === "remote" ? [literal("origin")] : given;
  return named.flatMap((value): Destination[] => {
    if (value.text.includes("::"))
      call.notUnderstood(`uses the remote ${quote(value.text)}, which names a program to run`);
    else if (isRemotePlace(value) || !value.isKnown) return siteOf(call, value);
    else if (command.description.fetches === "remote" && /^\w[\w.-]*$/.test(value.text))
      return [{ is: "remote", remote: value.text, folder: folderOf(call) }];
    else (command.description.uploads ? write : read)(call, value);
    return [];
  });
}

function forgeOf(call: Invocation, command: ReadCommand): Destination[] {
  const what = [command.name, ...valuesIn(command, "name", "endpoint").map(({ text }) => text)].join(" ");
  const inRepository = (repository?: string): Destination[] => [
    {
      is: "repository",
      repository: repository?.replace(OWN_REPOSITORY, "") || undefined,
      folder: folderOf(call),
      what,
    },
  ];
  const [endpoint] = valuesIn(command, "endpoint");
  if (endpoint) {
    if (URL_START.test(endpoint.text) || endpoint.mayBeOption) return siteOf(call, endpoint);
    const repository = /^\/?repos\/([^/]+\/[^/?]+)/.exec(endpoint.text)?.[1];
    if (repository !== undefined && !/\$|`/.test(repository) && !endpoint.text.includes(".."))
      return inRepository(repository);
    return [{ is: "url", url: `api.${FORGE}/${endpoint.text.replace(/^\/|[\s?].*/gs, "")}` }];
  }
  // An issue or a pull request can be given by its address.
  const named = [
    ...valuesIn(command, "repository"),
    ...valuesIn(command, "name").filter(({ text }) => URL_START.test(text)),
  ];
  if (named.length === 0) return inRepository();
  return named.flatMap((value) => {
    const repository = FORGE_ADDRESS.exec(value.text)?.[1] ?? /^(?:[\w.-]+\/)?[\w.-]+$/.exec(value.text)?.[0];
    return value.isKnown && repository !== undefined ? inRepository(repository) : siteOf(call, value);
  });
}

function destinationsOf(call: Invocation, command: ReadCommand): Destination[] {
  const { fetches } = command.description;
  const hosts = valuesIn(command, "host").map((value) => edited(value, (text) => text.replace(/^[^@/]*@/, "")));
  const sites = [...valuesIn(command, "url"), ...hosts].flatMap((value) => siteOf(call, value));
  const named = [...sites, ...remotesOf(call, command)];
  if (fetches === "forge") return [...named, ...forgeOf(call, command)];
  if (named.length > 0 || fetches === undefined || fetches === "remote") return named;
  return [typeof fetches === "string" ? { is: "url", url: fetches } : { is: "place", words: fetches.place }];
}

/**
 * Reads the files that a request's data and headers name. Returns whether it sends anything that the line does not
 * spell out.
 */
export function readAttachments(call: Invocation, command: ReadCommand): boolean {
  const attached = valuesIn(command, "data", "header").map((value) => {
    const start = FILE_IN_DATA.exec(value.text)?.[0];
    if (start !== undefined)
      read(
        call,
        edited(value, (text) => text.slice(start.length).replace(/;.*/s, "")),
      );
    return start !== undefined || value.origin.files.length > 0 || (!value.isKnown && !/^\w+=./.test(value.text));
  });
  return attached.includes(true);
}

/** scp and its like copy between this machine and another. Returns whether something was downloaded. */
export function copyAcross(call: Invocation, command: ReadCommand, filesRead: () => readonly string[]): boolean {
  const sources = valuesIn(command, "remote_source");
  const remote = sources.filter(isRemotePlace);
  for (const source of sources) {
    if (!remote.includes(source)) read(call, source, { isTree: true });
    else for (const from of siteOf(call, source)) call.add({ kind: "fetch", from });
  }
  for (const target of valuesIn(command, "remote_target")) {
    if (!isRemotePlace(target)) copyTo(call, target, sources, remote.length > 0);
    else for (const to of siteOf(call, target)) call.add({ kind: "send", to, files: filesRead() });
  }
  return remote.length > 0;
}

/** Adds what a command fetches or sends. Returns whether it has an answer from elsewhere. */
export function talk(
  call: Invocation,
  command: ReadCommand,
  given: { files: readonly string[]; hasAttachment: boolean },
): boolean {
  const { description } = command;
  const destinations = destinationsOf(call, command);
  const method = valuesIn(command, "method").at(-1)?.text.toUpperCase();
  const onlyAsks = method === "GET" || method === "HEAD";
  // `gh api -X GET` puts its fields into the address, and so uploads nothing. curl sends its data whatever the method.
  const hasBody = description.uploads && !(onlyAsks && description.fetches === "forge");
  const sends = given.hasAttachment || hasBody || (method !== undefined && !onlyAsks);
  const headers = valuesIn(command, "header")
    .map(({ text }) => text)
    .filter(
      (header) => header.length > 80 || !knowledge.plainHeaders.some((glob) => matchesGlob(glob, header.toLowerCase())),
    );

  const [endpoint] = valuesIn(command, "endpoint");

  for (const destination of destinations) {
    if (
      sends &&
      endpoint &&
      destination.is === "repository" &&
      !POST.test(endpoint.text.replace(/^.*?repos\/[^/]+\/[^/]+|\?.*/gs, ""))
    )
      call.notUnderstood(`changes ${quote(endpoint.text)} on the forge`);
    if (sends) call.add({ kind: "send", to: destination, files: given.files });
    else
      call.add({
        kind: "fetch",
        from:
          destination.is === "repository"
            ? { ...destination, isDiscussion: DISCUSSION.test(destination.what) }
            : destination,
        headers,
      });
    if (method === "DELETE")
      call.add({ kind: "destroy", what: `what is at ${valuesIn(command, "url", "endpoint")[0]?.text}` });
    if (description.saves && destination.is === "url" && valuesIn(command, "write").length === 0)
      write(call, literal(lastName(destination.url.replace(/[?#].*/s, "")).replace(/\.git$/, "")), {
        isDownload: true,
      });
  }
  return destinations.length > 0;
}
