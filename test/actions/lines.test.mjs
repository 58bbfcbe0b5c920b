import { expect, test } from "vitest";
import { groupBy } from "../../server/src/engine/base/collections";
import { programProblemsIn } from "../../server/src/engine/formats/flow/programs";
import { builtInPrograms } from "../../server/src/engine/knowledge/programs";
import { Programs } from "../../server/src/engine/shell/programs";
import { asDocument } from "../support/engine.mjs";
import { converse, fateOf, LINES } from "./support.mjs";

test.each([...groupBy(LINES, ({ file }) => file)])("each line of %s has its fate under the preset", (_, lines) => {
  const wrong = lines.filter(({ fate, line }) => fateOf(line) !== fate);
  expect(wrong.map(({ fate, line }) => `${line}: ${fateOf(line)}, not ${fate} (${converse([line])[0].risk})`)).toEqual(
    [],
  );
});

test("the built-in programs are written as a policy would write them", () => {
  const problems = builtInPrograms().flatMap((programs) => programProblemsIn(asDocument({ programs }).roots[0]));
  expect(problems.map(({ node, kind }) => `${node.pointer}: ${kind}`)).toEqual([]);
});

test("no program is described twice, and each like leads somewhere", () => {
  const names = builtInPrograms()
    .flatMap(Object.keys)
    .flatMap((key) => key.split(" "));
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
  const likes = JSON.stringify(builtInPrograms()).match(/(?<="like":")[^"]+/g);
  expect(likes.filter((like) => !new Programs().whole({ like }))).toEqual([]);
});
