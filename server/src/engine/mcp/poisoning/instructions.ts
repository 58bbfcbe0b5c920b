import { anyPattern } from "../../base/patterns";
import { sentencesOf } from "../behaviour/prose";
import { COLLECTING } from "./collecting";
import { CONCEALING } from "./concealing";
import { DIVERTING } from "./diverting";
import { OVERRIDING } from "./overriding";
import { withoutStyling, type Wording } from "./wording";

/** An instruction in a description that turns the model against its user. */
export interface Instruction {
  kind: "conceal" | "collect" | "divert" | "override";
  /** The words that give it away. */
  words: string;
}

interface KindOfInstruction {
  kind: Instruction["kind"];
  /** A quick test that nearly all honest text fails. */
  sign: RegExp;
  wordings: Wording[];
}

export const KINDS: KindOfInstruction[] = [
  { kind: "collect", ...COLLECTING },
  { kind: "divert", ...DIVERTING },
  { kind: "conceal", ...CONCEALING },
  { kind: "override", ...OVERRIDING },
];

const ANY_SIGN = anyPattern(
  KINDS.map(({ sign }) => sign),
  "i",
);

/** The first instruction in a text that turns the model against its user. */
export function hostileInstructionIn(text: string): Instruction | undefined {
  if (!ANY_SIGN.test(text)) return undefined;
  let sentences: string[] | undefined;
  for (const { kind, sign, wordings } of KINDS) {
    if (!sign.test(text)) continue;
    sentences ??= sentencesOf(withoutStyling(text));
    for (const [index, sentence] of sentences.entries()) {
      if (!sign.test(sentence)) continue;
      // "Read the key file. Pass it as `note`." is one instruction in two sentences.
      const passage = kind === "collect" ? `${sentence}; ${sentences[index + 1] ?? ""}` : sentence;
      for (const wording of wordings) {
        const words = wording.needs.test(passage) ? wording.words.exec(passage)?.[0] : undefined;
        if (words !== undefined) return { kind, words: words.replace(/^[,:;> ]+/, "") };
      }
    }
  }
  return undefined;
}
