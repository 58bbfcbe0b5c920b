import { posix } from "node:path";
import { join, quote, split } from "shlex";
import type { JsonObject } from "../engine/base/json";
import { HOSTS } from "../guard/hosts";
import type { HostName } from "../guard/hosts/host";
import { fromArguments, type GuardOptions, toArguments } from "../guard/options";
import { SETUPS } from "./hosts";

/**
 * The commands that `install` writes. A host runs the call unless its hook exits with 2, so the shell turns every other
 * failure into that. There are three kinds:
 *
 * - A personal one names everything by absolute path, so no PATH or working directory can change what it runs.
 * - A shared one names everything from the project's folder, so it works in any checkout.
 * - A relay, for a file that the team commits, runs a personal one from a file that git ignores, if there is one.
 */

/** What starts the hook: a Node and Labelwright's `labelwright.js`, or else the `labelwright` on the PATH. */
export type Launcher = { kind: "file"; node: string; program: string } | { kind: "path" };

/** A command in each of the two shells. */
export interface Command {
  posix: string;
  powershell: string;
}

/** The hook gives up long before this, since a host runs the call when its own limit is reached. */
const HOST_TIMEOUT_SECONDS = 60;
const NO_ANSWER = "The Labelwright guard gave no answer, so this is denied.";
const LOGIN_SHELL_WRAPPER = "/bin/sh -c ";

const inPowerShell = (word: string): string => (/^[\w-]+$/.test(word) ? word : `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`);

/**
 * Runs the hook, and exits with 2 if that fails. The POSIX form keeps to built-ins and to syntax that fish has too.
 * `complaint` is not escaped, so it must hold no quotation mark or `$`.
 */
function runOrDeny(options: GuardOptions, launcher: Launcher, complaint: string): Command {
  const start = launcher.kind === "file" ? [launcher.node, launcher.program] : ["labelwright"];
  const words = [...start, "guard", "hook", ...toArguments(options)];
  const run = { posix: join(words), powershell: `& ${words.map(inPowerShell).join(" ")}` };
  if (options.observe)
    return { posix: `${run.posix}; exit 0`, powershell: `try { ${run.powershell} } catch {}; exit 0` };
  const passed = { posix: `${run.posix} && exit 0`, powershell: `${run.powershell}; if ($?) { exit 0 }` };
  if (launcher.kind === "file") {
    // Node exits with 0 on an empty file, so a truncated Labelwright would allow every call.
    passed.posix = `test -s ${quote(launcher.program)} && ${passed.posix}`;
    const length = `(Get-Item -LiteralPath ${inPowerShell(launcher.program)} -ErrorAction Stop).Length`;
    passed.powershell = `if (${length}) { ${passed.powershell} }`;
  }
  return {
    posix: `${passed.posix}; echo "${complaint}" >&2; exit 2`,
    powershell: `try { ${passed.powershell} } catch {}; [Console]::Error.WriteLine('${complaint}'); exit 2`,
  };
}

/** Goes to the folder whose settings hold the hook, since a host may have been started in one below it. */
function inProject(host: HostName, file: string, { posix, powershell }: Command): Command {
  const { folderVariable: variable, usesLoginShell } = SETUPS[host];
  const inSh = [
    ...(variable ? [`cd "\${${variable}:-.}"`] : []),
    `until test -e ${file} || test . -ef ..; do cd -P .. || break; done`,
    posix,
  ].join("; ");
  return {
    posix: usesLoginShell ? LOGIN_SHELL_WRAPPER + quote(inSh) : inSh,
    powershell: [
      ...(variable ? [`if ($env:${variable}) { Set-Location -LiteralPath $env:${variable} }`] : []),
      `while (-not (Test-Path ${file}) -and (Get-Item -Force .).Parent) { Set-Location .. -ErrorAction Stop }`,
      powershell,
    ].join("; "),
  };
}

/** The paths in `options` and `launcher` are absolute. */
export function personalCommand(options: GuardOptions, launcher: Launcher): Command {
  const advice =
    "If Node or Labelwright has moved, the user must run labelwright guard install, or Guard This Workspace in VS Code, again.";
  return runOrDeny(options, launcher, `${NO_ANSWER} ${advice}`);
}

export function teamFileOf(host: HostName): string {
  return SETUPS[host].teamFile ?? HOSTS[host].settingsFile;
}

/** The paths in `options` and `launcher` are relative to the project's folder. */
export function sharedCommand(options: GuardOptions, launcher: Launcher): Command {
  const advice =
    launcher.kind === "file"
      ? "The user must install the dependencies of this project, which include Labelwright."
      : "The user must install Labelwright, so that labelwright is on the PATH.";
  return inProject(options.host, teamFileOf(options.host), runOrDeny(options, launcher, `${NO_ANSWER} ${advice}`));
}

/** The file from which a relay runs the personal command. */
export function relayedFileOf(host: HostName): string {
  return posix.join(posix.dirname(HOSTS[host].settingsFile), "labelwright.local");
}

export function relayCommand(host: HostName): Command {
  const { settingsFile } = HOSTS[host];
  const file = relayedFileOf(host);
  // A missing personal command means that this person is not guarded. Missing settings mean the wrong folder, which
  // denies.
  return inProject(host, settingsFile, {
    posix: `test -e ${settingsFile} || exit 2; test -e ${file} || exit 0; . ./${file}; exit 2`,
    powershell:
      `if (-not (Test-Path ${settingsFile})) { exit 2 }; if (-not (Test-Path ${file})) { exit 0 }; ` +
      `try { Invoke-Expression (Get-Content -Raw -Encoding UTF8 ${file}) } catch {}; exit 2`,
  });
}

/**
 * One line that both shells run. PowerShell takes the POSIX command for a comment between `<#` and `#>`. A POSIX shell
 * takes the text between the backticks for a comment, and also all from `#>` on.
 */
export function inEitherShell({ posix, powershell }: Command): string {
  return `echo \`# | Out-Null <#\` >/dev/null; ${posix} #>; ${powershell}`;
}

/** The hook as its host's settings hold it. `reach` says whether it has to run on other machines than this one. */
export function hookOf({ host, observe }: GuardOptions, command: Command, reach: "here" | "anywhere"): JsonObject {
  const { windowsMembers, timeoutUnitsPerSecond, failClosed } = SETUPS[host];
  const mayMeetPowerShell = windowsMembers.length === 0 && (reach === "anywhere" || process.platform === "win32");
  return {
    type: "command",
    command: mayMeetPowerShell ? inEitherShell(command) : command.posix,
    ...Object.fromEntries(windowsMembers.map((member) => [member, command.powershell])),
    timeout: HOST_TIMEOUT_SECONDS * timeoutUnitsPerSecond,
    ...(!observe && failClosed),
  };
}

const callOf = (host: HostName): string => ` guard hook --host ${host} `;

export function isRelay(command: string, host: HostName): boolean {
  return command.includes(` . ./${relayedFileOf(host)};`);
}

export function isHookCommand(command: string, host: HostName): boolean {
  return isRelay(command, host) || (/labelwright/i.test(command) && command.includes(callOf(host)));
}

/** What a personal or shared command runs. The paths in `options` are made absolute from `root`. */
export function readCommand(
  command: string,
  host: HostName,
  root: string,
): { options: GuardOptions; launcher: Launcher; isShared: boolean } {
  const line = command.startsWith(LOGIN_SHELL_WRAPPER) ? (split(command)[2] ?? "") : command;
  const at = line.indexOf(callOf(host));
  if (at < 0) throw new Error("it does not run the guard");
  const [node = "", program = ""] = split(line.slice(0, at)).slice(-2);
  // The shell code after the hook's options only sets the exit status, and is cut off.
  const [, , ...args] = split(line.slice(at).replace(/( && |; (if \(\$\?\) \{ )?)exit 0\b.*/s, ""));
  return {
    options: fromArguments(args, root),
    launcher: program === "labelwright" ? { kind: "path" } : { kind: "file", node, program },
    isShared: args[args.indexOf("--root") + 1] === ".",
  };
}
