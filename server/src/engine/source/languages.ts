import { csharpLowering } from "./lowering/csharp";
import { goLowering } from "./lowering/go";
import type { Lowering } from "./lowering/lowering";
import { pythonLowering } from "./lowering/python";
import { rustLowering } from "./lowering/rust";
import { typescriptLowering } from "./lowering/typescript";

export interface Language {
  /** The name of its tree-sitter grammar, which is also the `format` of its documents. */
  grammar: string;
  extensions: string[];
  /** The language ids that editors give its files. */
  editorIds: string[];
  /** Languages of one family can import each other's files. */
  family: string;
  lowering: Lowering;
}

const SCRIPT = { family: "script", lowering: typescriptLowering };

/** The build reads this table too, to ship the grammars and to tell the extension which files to send. */
export const LANGUAGES: Language[] = [
  { grammar: "typescript", extensions: ["ts", "mts", "cts"], editorIds: ["typescript"], ...SCRIPT },
  { grammar: "tsx", extensions: ["tsx"], editorIds: ["typescriptreact"], ...SCRIPT },
  { grammar: "javascript", extensions: ["jsx"], editorIds: ["javascriptreact"], ...SCRIPT },
  { grammar: "javascript", extensions: ["js", "mjs", "cjs"], editorIds: ["javascript"], ...SCRIPT },
  { grammar: "python", extensions: ["py"], editorIds: ["python"], family: "python", lowering: pythonLowering },
  { grammar: "go", extensions: ["go"], editorIds: ["go"], family: "go", lowering: goLowering },
  { grammar: "rust", extensions: ["rs"], editorIds: ["rust"], family: "rust", lowering: rustLowering },
  { grammar: "c-sharp", extensions: ["cs"], editorIds: ["csharp"], family: "csharp", lowering: csharpLowering },
];

const BY_EXTENSION = new Map(
  LANGUAGES.flatMap((language) => language.extensions.map((extension) => [extension, language])),
);

export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.get(path.slice(path.lastIndexOf(".") + 1).toLowerCase());
}
