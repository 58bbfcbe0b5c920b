import { type Term, namesBoundBy } from "../lowering/terms";
import { codeAt, type Modules, type SourceModule } from "../program/modules";
import type { Place } from "../program/values";
import { NAMES_RESULT_LABEL } from "../tools/signs";

/** Tells from names alone which code cannot lead to a label. That is many times quicker than following it. */

function namesDeclaredBy(statement: Term, module: SourceModule): string[] {
  const value = statement.kind === "assign" ? statement.value : statement;
  const members = value.kind === "class" ? value.members.map(({ name }) => name) : [];
  const own = statement.kind === "assign" ? namesBoundBy(statement.target) : [];
  // A default export is imported by its file's name.
  const stem = /([\w$]+)(\/index)?\.\w+$/.exec(module.path)?.[1] ?? "";
  return [...own, ...members].map((name) => (name === "default" ? stem : name)).filter((name) => /^\w+$/.test(name));
}

export class LabelReach {
  private pattern = NAMES_RESULT_LABEL;

  /** Gathers the names of all that leads to a label. It does not go on from the `declarations` of tools, which no handler calls. */
  constructor(
    private readonly modules: Modules,
    paths: readonly string[],
    declarations: readonly Place[],
  ) {
    const names = new Set<string>();
    const declaresTool = ({ start, end }: Term, path: string): boolean =>
      declarations.some((at) => at.path === path && start <= at.start && at.end <= end);
    for (let latest = NAMES_RESULT_LABEL; ;) {
      const found = paths
        .filter((path) => latest.test(modules.textOf(path)))
        .flatMap((path) => modules.get(path) ?? [])
        .flatMap((module) =>
          module.statements
            .filter((statement) => latest.test(codeAt(module, statement)))
            .filter(
              (statement) =>
                statement.kind === "class" ||
                (statement.kind === "assign" && statement.value.kind === "class") ||
                !declaresTool(statement, module.path),
            )
            .flatMap((statement) => namesDeclaredBy(statement, module)),
        )
        .filter((name) => !names.has(name));
      if (found.length === 0) break;
      for (const name of found) names.add(name);
      latest = new RegExp(`\\b(${[...new Set(found)].join("|")})\\b`);
      this.pattern = new RegExp(`${this.pattern.source}|${latest.source}`);
    }
  }

  /** False if the statement around a place names nothing that leads to a label. */
  includes({ path, start, end }: Place): boolean {
    const module = this.modules.get(path);
    const statement = module?.statements.find((candidate) => candidate.start <= start && end <= candidate.end);
    return !module || !statement || this.pattern.test(codeAt(module, statement));
  }
}
