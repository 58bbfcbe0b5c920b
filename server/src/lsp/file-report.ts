import type { Diagnostic } from "vscode-languageserver/node";
import type { Kind } from "../engine/formats/files/contents";
import { namesDeclaredIn } from "../engine/ide/rename/in-code";
import type { DeclaredName } from "../engine/ide/rename/renaming";
import type { Checked } from "../engine/lint/checking/check";
import { SYNTAX_RULES, toDiagnostic, withFewInfos } from "./diagnostics";
import type { Editor } from "./editor";

/** What one file is, as plain data that can pass between threads. */
export interface FileSummary {
  path: string;
  /** Absent if the file is gone, or is not ours. */
  kind?: Kind;
  declaresTools: boolean;
  holdsPolicies: boolean;
  declaredInCode: DeclaredName[];
}

export interface FileReport extends FileSummary {
  /** The version of the open text that was checked. */
  version?: number;
  diagnostics: Diagnostic[];
  /** True if the text is the one that was last checked, so that the check was for a change in another file. */
  isSameText: boolean;
}

/** A session's or a policy's inline tools are stand-ins, and no server's own. */
export function declaresTools(checked: Checked | undefined): boolean {
  return checked !== undefined && checked.tools > 0 && (checked.kind === "source" || checked.kind === "tools");
}

export function summaryOf({ path, kind, declaresTools, holdsPolicies, declaredInCode }: FileReport): FileSummary {
  return { path, kind, declaresTools, holdsPolicies, declaredInCode };
}

function diagnosticsOf({ document, findings }: Checked, editor: Editor): Diagnostic[] {
  const shown = findings.filter(({ rule }) => !(SYNTAX_RULES.has(rule) && editor.hasOwnSupport(document.path)));
  return withFewInfos(shown).map((finding) => toDiagnostic(document, finding, editor.capabilities));
}

export function reportOf(
  path: string,
  { now, before }: { now?: Checked; before?: Checked },
  editor: Editor,
): FileReport {
  return {
    path,
    kind: now?.kind,
    declaresTools: declaresTools(now),
    holdsPolicies: now !== undefined && now.contents.policies.length > 0,
    declaredInCode: now?.kind === "source" ? namesDeclaredIn(now.contents) : [],
    version: editor.opened(path)?.version,
    diagnostics: now ? diagnosticsOf(now, editor) : [],
    isSameText: now?.document === before?.document,
  };
}
