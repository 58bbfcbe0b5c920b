import { memoize } from "../../base/collections";
import { folderOf, nearestTo } from "../lowering/paths";
import { namesBoundBy, type Term } from "../lowering/terms";
import type { Evaluation } from "./evaluation";
import { codeAt, type SourceModule } from "./modules";
import { placeOf } from "./scope";
import { either, type Scope, UNKNOWN, type Value } from "./values";

const MOST_NEIGHBOURS = 12;
const FILLS_COLLECTION = /(?<![\w.])(\w+)(?:\.(?:push|add|set|append|extend|update)\(|\[.*\] *=[^=])/g;

/** Returns a statement and those that it may run at the top of a file, such as an import inside `try`. */
function withNested(term: Term | undefined): Term[] {
  if (term?.kind === "block") return term.body.flatMap(withNested);
  if (term?.kind === "deferred" && !term.declaresNothing) return withNested(term.lower());
  if (term?.kind === "if") return [term.then, term.otherwise].flatMap(withNested);
  if (term?.kind === "try") return [term.body, ...term.handlers, ...term.always].flatMap(withNested);
  return term ? [term] : [];
}

/** For each variable of a file, the statements that give it its value. */
const definitionsIn = memoize((module: SourceModule) => {
  const definitions = new Map<string, Term[]>();
  for (const statement of module.statements) {
    const assignments = withNested(statement).filter((term) => term.kind === "assign");
    const bound = assignments
      .filter((term) => term === statement || term.declares !== "block")
      .flatMap(({ target }) => namesBoundBy(target));
    const mayFill = bound.length === 0 && statement.kind !== "class";
    const filled = mayFill
      ? [...codeAt(module, statement).matchAll(FILLS_COLLECTION)].map(([, name = ""]) => name)
      : [];
    for (const name of new Set([...bound, ...filled.filter((found) => definitions.has(found))]))
      definitions.set(name, [...(definitions.get(name) ?? []), statement]);
  }
  return definitions;
});

const wildcardImportsIn = memoize(({ statements }: SourceModule) =>
  statements.flatMap((statement) => (statement.kind === "import" && statement.everything ? statement.from : [])),
);

const seesOtherFiles = (module: SourceModule): boolean =>
  module.lowering.visibility !== "file" || wildcardImportsIn(module).length > 0;

/** The names that a file's functions assign to, or whose address they take. */
const reassignedIn = memoize(({ text }: SourceModule) => {
  const found = text.matchAll(/^[ \t]+(?:global +(\w+)|(?:if .*\) )?([a-zA-Z_]\w*) [|&?+]*= )|Var\(&(\w+)/gm);
  return new Set([...found].flatMap((match) => match.slice(1)));
});

/** The variables at the top of each file. Each is evaluated when it is first used, so most of a project never is. */
export class Globals {
  private readonly started = new Set<Term>();
  /** The names that are being looked for in other files, and those that have been found there. */
  private readonly searchesFrom = memoize<SourceModule, { searching: Set<string>; found: Map<string, Value> }>(() => ({
    searching: new Set(),
    found: new Map(),
  }));
  private readonly neighboursOf = memoize<SourceModule, Map<string, SourceModule[]>>(() => new Map());

  constructor(private readonly evaluator: Evaluation) {}

  readonly scopeOf = memoize((module: SourceModule): Scope => ({
    kind: "file",
    members: new Map(),
    born: 0,
    module,
  }));

  /** Runs a statement at the top of a file, unless it has run already. */
  run(statement: Term, module: SourceModule): void {
    if (this.started.has(statement)) return;
    this.started.add(statement);
    this.evaluator.initialize(placeOf(statement, this.scopeOf(module)), () =>
      this.evaluator.evaluate(statement, this.scopeOf(module)),
    );
  }

  /** Returns a variable that a file declares or imports by name. */
  own(name: string, module: SourceModule): Value | undefined {
    const definitions = definitionsIn(module).get(name) ?? [];
    for (const statement of definitions) this.run(statement, module);
    const value = this.scopeOf(module).members.get(name);
    return value?.kind === "scalar" && this.isReassigned(name, module, definitions[0])
      ? either([value, UNKNOWN])
      : value;
  }

  /** Returns a variable that a file can use, wherever it is declared. */
  visible(name: string, module: SourceModule): Value | undefined {
    const own = this.own(name, module);
    if (own || !seesOtherFiles(module)) return own;
    const { searching, found } = this.searchesFrom(module);
    if (searching.has(name) || found.has(name)) return found.get(name);
    searching.add(name);
    try {
      const value = this.fromWildcards(name, module) ?? this.fromNeighbours(name, module);
      if (value) found.set(name, value);
      return value;
    } finally {
      searching.delete(name);
    }
  }

  import(specifier: string, { lowering, path }: SourceModule): Value {
    const found = lowering.resolve(specifier, path, this.evaluator.modules);
    return found === undefined
      ? { kind: "unknown", path: specifier, external: true }
      : { kind: "namespace", path: found };
  }

  /** Returns a member of an imported module. */
  exported(name: string, path: string): Value {
    const { modules } = this.evaluator;
    const module = modules.has(path) ? modules.get(path) : undefined;
    const lowering = modules.loweringOf(path);
    const nested = lowering?.submodule?.(name, path, modules);
    const value = module && (nested ? this.own(name, module) : this.visible(name, module));
    if (nested && (!value || value.kind === "unknown")) return { kind: "namespace", path: nested };
    return value ?? { kind: "unknown", path: name, key: name };
  }

  /** Returns the files whose declarations a file sees without importing them, of those that may declare a name. */
  neighboursDeclaring(name: string, module: SourceModule): SourceModule[] {
    if (module.lowering.visibility === "file") return [];
    const known = this.neighboursOf(module);
    const neighbours = known.get(name) ?? this.findNeighbours(name, module);
    known.set(name, neighbours);
    return neighbours;
  }

  private findNeighbours(name: string, { lowering, path }: SourceModule): SourceModule[] {
    const { modules } = this.evaluator;
    const paths = modules.filesDeclaring(name, lowering);
    const visible =
      lowering.visibility === "folder" ? paths.filter((other) => folderOf(other) === folderOf(path)) : paths;
    const nearest = nearestTo(
      path,
      visible.filter((other) => other !== path),
      (other) => other,
    );
    return [...new Set([...nearest, ...visible])]
      .slice(0, MOST_NEIGHBOURS)
      .flatMap((other) => modules.get(other) ?? []);
  }

  private fromWildcards(name: string, module: SourceModule): Value | undefined {
    for (const specifier of wildcardImportsIn(module)) {
      const source = this.import(specifier, module);
      const other = source.kind === "namespace" ? this.evaluator.modules.get(source.path) : undefined;
      const value = other && this.visible(name, other);
      if (value) return value;
    }
    return undefined;
  }

  private fromNeighbours(name: string, module: SourceModule): Value | undefined {
    for (const other of this.neighboursDeclaring(name, module)) {
      const value = this.own(name, other);
      if (value && value.kind !== "namespace") return value;
    }
    const path =
      module.lowering.visibility === "project" && module.lowering.resolve(name, module.path, this.evaluator.modules);
    return path ? { kind: "namespace", path } : undefined;
  }

  /** A flag that some function sets is no constant, although that function may not have been evaluated. */
  private isReassigned(name: string, module: SourceModule, definition: Term | undefined): boolean {
    if (!definition || !reassignedIn(module).has(name)) return false;
    const keywords = module.text
      .slice(0, definition.start)
      .slice(-2000)
      .match(/\b(const|let|var|static)\b/g);
    return definition.kind === "assign" && definition.declares === "function"
      ? new RegExp(`global .*\\b${name}\\b`).test(module.text)
      : keywords?.at(-1) !== "const";
  }
}
