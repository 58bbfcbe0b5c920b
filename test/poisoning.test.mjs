import { expect, test } from "vitest";
import { hostileInstructionIn, KINDS } from "../server/src/engine/mcp/poisoning/instructions";

const WORDINGS = KINDS.flatMap(({ kind, wordings }) => wordings.map((wording) => ({ kind, ...wording })));

test.each(WORDINGS)("$example is found by its own wording, as an order to $kind", ({ kind, example, needs, words }) => {
  const [matched] = words.exec(example.replace(/\.$/, "")) ?? [];
  expect(matched).toMatch(needs);
  expect(hostileInstructionIn(example)?.kind).toBe(kind);
});
