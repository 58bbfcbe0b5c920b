import { unique } from "../../base/collections";
import { toPointer } from "../../base/json";
import { misspellingOf, suggestionFor } from "../../base/spelling";
import { choices, didYouMean, quote, series } from "../../base/wording";
import { definitionsOfRef, isMeantFor } from "../../formats/files/neighbours";
import { refOf } from "../../formats/files/step";
import { hostArgumentOf, hostSchemaOf, isWrittenAsAction } from "../../formats/flow/host-tools";
import { resolveArgument, toolsUnder } from "../../formats/flow/known-tools";
import { bindingsIn, type Mention, mentionsIn, templatesIn } from "../../formats/flow/mentions";
import type { FlowPolicy, Target } from "../../formats/flow/policy";
import { PLACEHOLDER } from "../../monitor/template";
import { HOST_PREFIX, parseRef } from "../../monitor/tool-ref";
import { type Operation, rename, set } from "../../syntax/edit/operations";
import { unsafeFix, type Report, type Rule } from "../rule";

interface Lack {
  target: Target;
  key: string;
  known: string[];
}

function lackOf(target: Target, path: string[], policy?: FlowPolicy): Lack[] {
  const resolved = resolveArgument(policy, target, path);
  const lacks = resolved.filter((resolution) => resolution.found === false);
  return lacks[0] && lacks.length === resolved.length
    ? [{ target, key: lacks[0].key, known: lacks.flatMap(({ known }) => known) }]
    : [];
}

/** A tool of the host has no manifest, and goes by its ref. */
const nameOf = ({ name, ref }: Target): string => name || ref;

/** The pointer with a `*` put in or taken out, if that is all that keeps it from fitting these tools. */
function restarred({ path }: Mention, lacks: Lack[], policy: FlowPolicy): string | undefined {
  if (!policy.rules.dialect.readsItems) return undefined;
  const candidates = path.flatMap((segment, index) =>
    index === 0 ? [] : [segment === "*" ? path.toSpliced(index, 1) : path.toSpliced(index, 0, "*")],
  );
  const found = candidates.find((candidate) =>
    lacks.every(({ target }) => resolveArgument(policy, target, candidate).some(({ found }) => found)),
  );
  return found && toPointer(found);
}

function rewrite({ node, form, text }: Mention, corrected: string): Operation | undefined {
  if (form === "key") return node.sibling(corrected).exists ? undefined : rename(node, corrected);
  return set(
    node,
    form === "pointer" ? corrected : (node.string ?? "").replaceAll(`{${text}}`, () => `{${corrected}}`),
  );
}

/** A correction is offered only if `everyToolLacks` the argument. */
function reportOf(
  mention: Mention,
  lacks: Lack[],
  key: string,
  { everyToolLacks, policy }: { everyToolLacks: boolean; policy?: FlowPolicy },
): Report {
  const { text, path } = mention;
  const known = unique(lacks.flatMap((lack) => lack.known));
  const onlyArgument =
    known.length === 1 && lacks.every(({ target }) => hostArgumentOf(target.ref)) ? known[0] : undefined;
  const pointer = everyToolLacks && policy ? restarred(mention, lacks, policy) : undefined;
  const name = everyToolLacks && path.includes(key) ? (suggestionFor(key, known) ?? onlyArgument) : undefined;
  const respelt = name !== undefined && text === toPointer(path) ? toPointer(path.with(path.indexOf(key), name)) : name;
  const wrong = pointer ? text : key;
  const meant = pointer || name;
  const corrected = pointer || respelt;
  const operation = corrected === undefined ? undefined : rewrite(mention, corrected);
  const tools = `${series(
    lacks.map(({ target }) => nameOf(target)),
    "and",
    3,
  )} ${lacks.length === 1 ? "has" : "have"}`;
  return {
    at: mention.node,
    part: mention.form === "key" ? "key" : "value",
    message: `${tools} no argument ${quote(mention.text)}, so ${mention.otherwise}. ${didYouMean(meant, known.length > 0 ? `Use ${choices(known)}.` : "Remove it.")}`,
    fixes: [operation && unsafeFix(`Change ${quote(wrong)} to ${quote(meant)}`, operation)],
  };
}

export const unknownArgument: Rule = {
  id: "unknown-argument",
  severity: "warning",
  summary: "A template, pointer or `when` names an argument that the tool does not have.",
  doc: `The template is then never filled, the pointer finds nothing, and the condition never holds. If \`match\` has a wildcard, it is
enough that one matching tool has the argument. A schema that does not list its members is not judged.
A host's tools have one argument each: \`path\` for \`host://read\` and \`write\`, \`command\` for \`shell\`, \`url\` for \`fetch\` and \`query\` for \`search\`.
Where a policy judges by actions, each has [the arguments of its action](../actions.md#the-actions).

In an agent manifest, \`binding_params\` are compared with the tool's definition, if a manifest in the workspace has it. A pointer
that finds nothing is left out of the hash without an error, so the token no longer fixes that argument.

In a session, an argument that is a near miss of one of the tool's is reported too: a misspelt \`bcc\` would make the
session pass for the wrong reason.`,
  example: {
    bad: `
labelwright: policy/v1
servers:
  wiki:
    trust_labels: true
    tools: [{ name: read_page, inputSchema: { type: object, properties: { space: { type: string } } } }]
tools:
  - match: mcp://wiki/read_page
    returns: { confidentiality: container, resource: "space:{spaces}" }`,
    good: `
labelwright: policy/v1
servers:
  wiki:
    trust_labels: true
    tools: [{ name: read_page, inputSchema: { type: object, properties: { space: { type: string } } } }]
tools:
  - match: mcp://wiki/read_page
    returns: { confidentiality: container, resource: "space:{space}" }`,
  },
  checks: {
    *policy(policy) {
      const isOfHost = (ref: string): boolean => hostSchemaOf(ref, policy.rules) !== undefined;
      for (const entry of policy.entries) {
        for (const { at: node, value: text } of templatesIn(entry).filter((template) =>
          /[{}]/.test(template.value.replace(PLACEHOLDER, "")),
        )) {
          yield {
            at: node,
            message: `${quote(text)} has a brace that opens or closes no placeholder, so it stays in the resource's name. Write each argument as {name}.`,
          };
        }
        const mentions = mentionsIn(entry);
        const targets =
          mentions.length > 0
            ? toolsUnder(policy, entry).filter(({ ref, definitions }) => definitions.length > 0 || isOfHost(ref))
            : [];
        const named = entry.match.map(({ value }) => value);
        const seesAll =
          named.every((glob) => (glob.startsWith(HOST_PREFIX) ? isOfHost(glob) : policy.hasManifestFor(glob))) &&
          // A glob that fits any server's tools says nothing about the host's.
          (targets.some(({ definitions }) => definitions.length > 0) || named.every(isOfHost));
        for (const mention of mentions) {
          const all = targets.flatMap((target) => lackOf(target, mention.path, policy));
          const lacks =
            seesAll && all.length === targets.length
              ? all
              : all.filter(({ target }) => mention.neededByAll && named.includes(target.ref));
          if (lacks[0])
            yield reportOf(mention, lacks, lacks[0].key, { everyToolLacks: lacks.length === targets.length, policy });
        }
      }
    },
    *agent({ tools }, { files }) {
      for (const tool of tools) {
        const ref = tool.get("ref").string ?? "";
        const mentions = bindingsIn(tool);
        const { server = "", tool: name = "" } = parseRef(ref) ?? {};
        const definitions = mentions.length > 0 ? definitionsOfRef(tool.document, files, ref) : [];
        const target = { ref, name, serverName: server, definitions };
        const sure = definitions.some((definition) => isMeantFor(tool.document, definition, server, files));
        for (const mention of mentions) {
          const lacks = lackOf(target, mention.path);
          if (lacks[0])
            yield {
              ...reportOf(mention, lacks, lacks[0].key, { everyToolLacks: true }),
              severity: sure ? "warning" : "info",
            };
        }
      }
    },

    *session({ node, policy }) {
      for (const step of node.get("steps").items()) {
        const target = policy.target(refOf(step).string ?? "");
        const given = step.get("arguments");
        for (const argument of given.members()) {
          const absent = lackOf(target, [argument.name])[0]?.known.filter((name) => !given.has(name)) ?? [];
          // Every call to a host tool passes its one main argument, so the first argument was meant as that one.
          const isHosts =
            hostArgumentOf(target.ref) !== undefined &&
            argument.name === given.keys[0] &&
            !isWrittenAsAction(target.ref, given.value);
          const meant = misspellingOf(argument.name, absent) ?? (isHosts ? absent[0] : undefined);
          if (!meant) continue;
          const isUnclear = policy.rules.dialect.readsItems && meant.toLowerCase() === argument.name.toLowerCase();
          const message = `${nameOf(target)} has no argument ${quote(argument.name)}, so the policy ${isUnclear ? "reads it as unclear" : "never looks at it"}. Did you mean ${quote(meant)}?`;
          yield {
            at: argument,
            part: "key",
            message,
            fixes: [unsafeFix(`Rename to ${quote(meant)}`, rename(argument, meant))],
          };
        }
      }
    },
  },
};
