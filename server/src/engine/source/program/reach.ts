import { anyPattern } from "../../base/patterns";
import { type Term, namesBoundBy } from "../lowering/terms";
import { codeAt, type Modules, type SourceModule } from "./modules";
import type { Place } from "./values";

function namesDeclaredBy(statement: Term, module: SourceModule): string[] {
  const value = statement.kind === "assign" ? statement.value : statement;
  const members = value.kind === "class" ? value.members.map(({ name }) => name) : [];
  const own = statement.kind === "assign" ? namesBoundBy(statement.target) : [];
  // A default export is imported by its file's name.
  const stem = /([\w$]+)(\/index)?\.\w+$/.exec(module.path)?.[1] ?? "";
  return [...own, ...members].map((name) => (name === "default" ? stem : name)).filter((name) => /^\w+$/.test(name));
}

interface ReachOptions {
  /** Matches the code that is to be reached. */
  goal: RegExp;
  /** Whether any mention of a name leads to it, or only a call. */
  through: "mentions" | "calls";
  /** A function that holds one of these places leads no further. */
  deadEnds?: readonly Place[];
}

/** Tells from names alone which code cannot lead to some goal. That is many times quicker than following the code. */
export class Reach {
  private pattern: RegExp;

  /** Gathers the names of all that leads to the goal. */
  constructor(
    private readonly modules: Modules,
    paths: readonly string[],
    { goal, through, deadEnds = [] }: ReachOptions,
  ) {
    this.pattern = goal;
    const names = new Set<string>();
    const isDeadEnd = ({ start, end }: Term, path: string): boolean =>
      deadEnds.some((at) => at.path === path && start <= at.start && at.end <= end);
    for (let latest = goal; ;) {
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
                !isDeadEnd(statement, module.path),
            )
            .flatMap((statement) => namesDeclaredBy(statement, module)),
        )
        .filter((name) => !names.has(name));
      if (found.length === 0) break;
      for (const name of found) names.add(name);
      latest = new RegExp(`\\b(${[...new Set(found)].join("|")})${through === "calls" ? "\\(" : "\\b"}`);
      this.pattern = anyPattern([this.pattern, latest]);
    }
  }

  /** False if the statement around a place names nothing that leads to the goal. */
  includes({ path, start, end }: Place): boolean {
    const module = this.modules.get(path);
    const statement = module?.statements.find((candidate) => candidate.start <= start && end <= candidate.end);
    return !module || !statement || this.pattern.test(codeAt(module, statement));
  }
}
