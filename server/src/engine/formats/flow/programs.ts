import type { Description, Table } from "../../shell/description";
import type { Node } from "../../syntax/document/document";
import { type FormatProblem, validate } from "../../syntax/validation/validate";

/** A policy's own descriptions of programs. They nest to any depth, so each is validated by itself. */

export const TABLES_OF_DESCRIPTIONS = ["commands", "options", "words", "by_count"];

function descriptionsUnder(table: Node): Node[] {
  return table
    .members()
    .filter(({ object }) => object)
    .flatMap((node) => [node, ...TABLES_OF_DESCRIPTIONS.flatMap((name) => descriptionsUnder(node.get(name)))]);
}

function problemsOf(program: Node): FormatProblem[] {
  const within = TABLES_OF_DESCRIPTIONS.flatMap((name) => descriptionsUnder(program.get(name)));
  return [program, ...within].flatMap((description) => validate(description, "program"));
}

export function programProblemsIn(policy: Node): FormatProblem[] {
  return policy
    .get("programs")
    .members()
    .filter(({ object }) => object)
    .flatMap(problemsOf);
}

/** A description with a mistake in it is left out, and its program then counts as unknown. */
export function programsIn(policy: Node): Table<Description> {
  const sound = policy
    .get("programs")
    .members()
    .filter((program) => program.object && problemsOf(program).length === 0);
  return Object.fromEntries(sound.map(({ name, value }) => [name, value as Description]));
}
