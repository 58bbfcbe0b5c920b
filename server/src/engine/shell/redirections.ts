import type { Redirection } from "unbash";
import type { Expander } from "./expand";
import { read, write } from "./file-roles";
import { Invocation } from "./line";
import { filesOf, tidy } from "./paths";
import { joined, type Output, printing, textOf, type Value } from "./value";

/** Where a command's input comes from, and where its output goes. */
export interface Streams {
  input: Output;
  /** The files that the command writes. `replaces` is false for `>>`, and `takesOutput` is false for `2>`. */
  targets: { value: Value; replaces: boolean; takesOutput: boolean }[];
}

function inputFrom(call: Invocation, file: Value): Output {
  if (file.contents) return file.contents;
  read(call, file);
  const path = filesOf(file, call.scope.folder, call.line.home)?.path;
  const origin = { files: path === undefined ? [] : [tidy(path)] };
  return {
    values: [{ text: `< ${file.text}`, isKnown: false, mayBeOption: true, contents: { origin }, origin }],
    origin,
  };
}

/** Makes the reads of some redirections. The writes wait for `finishStreams`, so that they know what is written. */
export function openStreams(call: Invocation, expander: Expander, redirections: readonly Redirection[]): Streams {
  const streams: Streams = { input: call.input, targets: [] };
  for (const redirection of redirections) {
    const descriptor = redirection.descriptor?.type === "FileDescriptor" ? redirection.descriptor.value : undefined;
    const setInput = (input: Output): void => {
      streams.input = descriptor ? { origin: input.origin } : input;
    };
    if (redirection.type === "HereDoc") {
      const { parts, text } = redirection.body;
      setInput(printing(joined(expander.unsplit(parts, text), " ")));
      continue;
    }
    const { target, operator } = redirection;
    if (!target) continue;
    if (operator === "<<<") {
      setInput(printing(...expander.unsplit(target.parts, target.value)));
      continue;
    }
    for (const value of expander.words(target)) {
      if (operator.endsWith("&") && /^(\d+-?|-)$/.test(value.text)) continue;
      if (operator.startsWith("<")) setInput(inputFrom(call, value));
      if (operator.includes(">"))
        streams.targets.push({ value, replaces: !operator.endsWith(">>"), takesOutput: (descriptor ?? 1) === 1 });
    }
  }
  return streams;
}

/** Makes the writes, and returns what is left of the output. */
export function finishStreams({ line, scope, command }: Invocation, { targets }: Streams, output: Output): Output {
  const call = new Invocation(line, scope, output, command);
  for (const { value, replaces, takesOutput } of targets) {
    const path = tidy(filesOf(value, scope.folder, line.home)?.path ?? "");
    const earlier = replaces ? "" : (line.written.get(path) ?? "");
    const text = takesOutput ? textOf(output) : undefined;
    write(call, value);
    if (text !== undefined) line.written.set(path, `${earlier}\n${text}`);
  }
  // Even redirected output may still be printed through another descriptor, as with `2>&1 >file`, so its origin is
  // kept.
  return targets.some(({ takesOutput }) => takesOutput) ? { origin: output.origin } : output;
}
