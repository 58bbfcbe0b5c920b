import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { PRESET_ONLY } from "../engine/analysis/draft/decisions";
import { nameOfPlace } from "../engine/base/place";
import { capitalize, visible } from "../engine/base/wording";
import { FlowPolicy } from "../engine/formats/flow/policy";
import type { ActionVerdict, Decided } from "../engine/monitor/decide";
import { explainDecision } from "../engine/monitor/explain";
import { Monitor } from "../engine/monitor/monitor";
import { HOST_PREFIX } from "../engine/monitor/tool-ref";
import { Document, Node } from "../engine/syntax/document/document";
import { compile } from "../guard/compile";
import { attach, hookPrograms } from "../guard/protection";
import { realPath } from "../guard/real-paths";
import { DEFAULT_POLICY } from "../installation/model";
import { guardStatus } from "../installation/status";
import { upwardsFrom } from "../workspace/paths";
import { Workspace } from "../workspace/workspace";
import { colors, Exit, print, shown, wrapped } from "./output/terminal";

/** `guard try`: judges one shell line as a conversation's first call. The line is never run. */

interface Trial {
  command: string;
  /** Absent where the preset alone decides. */
  policy?: string;
  decided: Decided;
}

const PAINT = { allow: colors.green, ask: colors.yellow, deny: colors.red };
const INDENT = 9;

function actionAsText({ action, does, decision, explanation, at }: ActionVerdict): string[] {
  const name = action.slice(HOST_PREFIX.length);
  const why = explanation && visible(at ? `${explanation} (${nameOfPlace(at)})` : explanation);
  return [
    `  ${PAINT[decision](decision.padEnd(5))}  ${colors.bold(name.padEnd(7))}  ${visible(does)}`,
    ...(why ? [colors.dim(wrapped(why, INDENT))] : []),
  ];
}

function asText({ policy, decided }: Trial): string {
  const { verdict, actions, risk, instead } = decided;
  const summary = risk
    ? `It ${risk}.`
    : actions?.length
      ? "Everything that it does may run."
      : explainDecision(decided);
  const whole = actions || !risk ? [] : [wrapped(visible(explainDecision({ ...decided, risk: undefined })), INDENT)];
  return [
    `${PAINT[verdict.decision](colors.bold(capitalize(verdict.decision)))}: ${visible(summary)}`,
    ...(actions?.flatMap(actionAsText) ?? whole),
    ...(instead ? [wrapped(visible(instead), 0)] : []),
    colors.dim(
      `Judged as a first call, under ${policy ? visible(shown(policy)) : "the preset alone"}. Nothing was run.`,
    ),
  ].join("\n");
}

function asJson({ command, policy, decided }: Trial): string {
  const { verdict, actions = [], risk, instead } = decided;
  return JSON.stringify(
    {
      command,
      policy: policy ? shown(policy) : null,
      decision: verdict.decision,
      reasons: verdict.failures.map(({ reason }) => reason),
      explanation: explainDecision(decided),
      risk,
      instead,
      actions: actions.map(({ at, ...action }) => ({ ...action, ...(at && { file: shown(at.file), line: at.line }) })),
    },
    null,
    2,
  );
}

export const TRY_FORMATS = { text: asText, json: asJson };

function presetAlone(): FlowPolicy {
  const document = new Document("", PRESET_ONLY, "yaml");
  return new FlowPolicy(document.roots[0] ?? new Node(document, 0, null), new Workspace([]).files());
}

/** The nearest project that has a guard or a policy for one. */
async function projectHere(): Promise<{ root: string; policy?: string }> {
  for (const root of upwardsFrom(process.cwd())) {
    const installed = (await guardStatus(root)).hosts.flatMap(({ policy }) => policy ?? []);
    const [policy] = [...installed, ...[join(root, DEFAULT_POLICY)].filter(existsSync)];
    if (policy !== undefined) return { root, policy: resolve(root, policy) };
  }
  return { root: process.cwd() };
}

export async function runGuardTry(
  command: string,
  options: { policy?: string; format: keyof typeof TRY_FORMATS },
): Promise<Exit> {
  const project = await projectHere();
  const policy = options.policy === undefined ? project.policy : resolve(options.policy);
  const { compiled, files } = policy
    ? (await compile(policy)).policy
    : { compiled: presetAlone().compiled(), files: [] };
  const root = realPath(project.root);
  const monitor = new Monitor(compiled);
  attach(monitor, { root, home: realPath(homedir()) }, { policyFiles: files, programs: hookPrograms(root) });
  const decided = monitor.decide({ step: 1, ref: `${HOST_PREFIX}shell`, args: { command, cwd: process.cwd() } });
  print(TRY_FORMATS[options.format]({ command, policy, decided }));
  return Exit.Passed;
}
