import {
  type ArgumentGlob,
  argumentGlobsOf,
  rewrite,
  sessionGlobsOf,
  type Use,
} from "../../../analysis/source-kinds/argument-globs";
import { type Misfit, misfitOf, misfitUnder } from "../../../analysis/source-kinds/glob-form";
import { misfitIn } from "../../../analysis/source-kinds/missing-kinds";
import { foldersOf } from "../../../analysis/simulation/simulate";
import { memoize, unique } from "../../../base/collections";
import { didYouMean, quote } from "../../../base/wording";
import { kindsUnder } from "../../../formats/flow/known-tools";
import type { FlowPolicy } from "../../../formats/flow/policy";
import type { ArgumentKind } from "../../../monitor/items/item";
import { unsafeFix, type Report, type Rule } from "../../rule";

type Judge = (glob: string, kind: ArgumentKind) => Misfit | undefined;

/** The kind that the argument has for every tool. A glob that another tool can match is no mistake. */
function sharedKind(policy: FlowPolicy, uses: readonly Use[]): ArgumentKind | undefined {
  const kinds = unique(uses.flatMap(({ entry, pointer }) => kindsUnder(policy, entry, pointer)));
  return kinds.length === 1 ? kinds[0] : undefined;
}

/** Whether the corrected glob is listed too. A policy that is used with several roots may list both forms of a path on purpose. */
function hasBothForms({ at, part, prefix }: ArgumentGlob, { meant }: Misfit): boolean {
  if (meant === undefined) return false;
  if (part === "key") return at.sibling(prefix + meant).exists;
  return at.parent?.strings().some(({ text }) => text === prefix + meant) ?? false;
}

function* reportsOn(policy: FlowPolicy, sites: readonly ArgumentGlob[], judge: Judge): Iterable<Report> {
  const kindOf = memoize((uses: readonly Use[]) => sharedKind(policy, uses));
  for (const site of sites) {
    const kind = site.isWhole && site.glob !== "*" ? kindOf(site.uses) : undefined;
    const misfit = kind && judge(site.glob, kind);
    if (!misfit || hasBothForms(site, misfit)) continue;
    const { at, part, prefix, glob } = site;
    const meant = misfit.meant === undefined ? undefined : prefix + misfit.meant;
    const operation = misfit.meant === undefined ? undefined : rewrite(site, misfit.meant);
    yield {
      at,
      part,
      message: `${quote(prefix + glob)} never matches, because ${misfit.why}. ${didYouMean(meant, "Correct it or remove it.")}`,
      fixes: [operation && unsafeFix(`Change to ${quote(meant)}`, operation)],
    };
  }
}

export const unmatchableGlob: Rule = {
  id: "unmatchable-glob",
  severity: "warning",
  summary: "A glob has a form that the names of its argument's kind never have.",
  doc: `An argument with a kind is parsed, and globs are matched against the name that results. A glob of another form protects nothing.

| Kind | Never matches | Write |
|---|---|---|
| \`path\` | \`src/*\`, \`.env\`, \`/project/src/*\`, \`./build/\` | \`./src/*\`, \`./.env\` or \`*/.env\`, \`./build/*\` |
| \`url\` | \`https://corp.example/*\`, \`corp.example:8080\` | \`corp.example\` |
| \`address\` | \`corp.example\`, \`@corp.example\` | \`*@corp.example\` |
| \`command\` | \`git add * && git commit *\` | each command as a glob of its own |
| \`command\` | \`git commit -m "*"\` | \`git commit -m *\` |
| any other | \`*.{pem,key}\` | \`*.pem\` and \`*.key\` |

It covers \`when\` and \`known\`, and the \`readers\` keys and sources for a template such as \`file:{path}\`.

A policy file does not say where the root and the home folder are. An absolute glob is reported if it lies in \`/project\`, in \`/home/user\`, in the policy's own
folder or the home folder above it, or in a session's \`root\` or \`home\`. It is left alone if the same list has its short form too.`,
  example: {
    bad: `
labelwright: policy/v2
tools:
  - { match: host://read, when: { path: .env }, forbidden: true }`,
    good: `
labelwright: policy/v2
tools:
  - { match: host://read, when: { path: "*/.env" }, forbidden: true }`,
  },
  checks: {
    policy: (policy) =>
      policy.rules.dialect.readsItems
        ? reportsOn(policy, argumentGlobsOf(policy), (glob, kind) => misfitIn(policy, glob, kind))
        : [],

    *session({ node, policy }) {
      // Skip an inline policy, because the check of the policy itself already used this session's folders and readers.
      if (!policy.rules.dialect.readsItems || policy.node.document === node.document) return;
      const folders = foldersOf(node);
      yield* reportsOn(policy, sessionGlobsOf(policy, node), (glob, kind) => misfitOf(glob, kind, folders));
      for (const name of ["root", "home"].filter((key) => node.has(key))) {
        const judge: Judge = (glob, kind) =>
          kind === "path" && !misfitIn(policy, glob, kind) && misfitUnder(glob, { [name]: node.get(name).string })
            ? misfitUnder(glob, folders)
            : undefined;
        for (const { at, message } of reportsOn(policy, argumentGlobsOf(policy), judge))
          yield { at: node.get(name), message: `In ${at.document.name}, line ${at.line}: ${message}` };
      }
    },
  },
};
