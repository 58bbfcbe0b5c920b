import { once } from "../../base/collections";
import { TRUST_ANNOTATIONS } from "../../knowledge/namespaces";
import { argumentsFor, requestFor } from "../handlers/arguments";
import { type FunctionTerm, namesBoundBy } from "../lowering/terms";
import { PathEvaluator } from "../paths/path-evaluator";
import { codeAt, type Modules, type SourceModule } from "../program/modules";
import { placeOf } from "../program/scope";
import type { Arguments, Closure, Place } from "../program/values";
import { functionsIn } from "../tools/sighting";
import { NAMES_RESULT_LABEL } from "../tools/signs";
import { LabelReach } from "./reach";
import { hasLabel, type ResultSummary } from "./summary";
import { traceResults } from "./trace-results";

const INTERCEPTS_CALLS = /(Receiving|ToolHandler)Middleware\(|\bon_call_tool\b|\bAddCallToolFilter\b/;

/** The code that answers one tool's calls. */
export interface Answering {
  name?: string;
  /** Those nearest to the declaration first, and then the wrappers around them. */
  handlers: Closure[];
  /** The function that answers every tool's calls, if this one has no handler of its own. */
  dispatcher?: Closure;
}

/** A function that labels a result, and that no known tool calls. */
export interface LooseFunction {
  name: string;
  summary: ResultSummary;
}

/** A decorator's wrapper passes on the arguments of the function that it wraps. */
const givenTo = (handler: Closure): Arguments => argumentsFor(handler.wraps ?? handler);

/** Works out the labels of one package's results, each tool's when it is first asked for. */
export class ServerResults {
  private readonly evaluator = once(() => new PathEvaluator(this.modules));
  private readonly entered = new Set<FunctionTerm>();

  /** `path` is any file of the package. `declarations` gives the places at which its tools are declared. */
  constructor(
    private readonly modules: Modules,
    private readonly path: string,
    private readonly declarations: () => Place[] = () => [],
  ) {}

  /** Helpers may lie in another package, so the whole project counts. */
  private readonly paths = once(() => {
    const lowering = this.modules.loweringOf(this.path);
    return this.modules.paths.filter((path) => this.modules.loweringOf(path) === lowering);
  });

  private readonly reach = once(() => new LabelReach(this.modules, this.paths(), this.declarations()));
  private readonly filesNamingLabels = once(() =>
    this.paths().filter((path) => this.modules.matches(path, NAMES_RESULT_LABEL)),
  );

  /** False for nearly every server, whose handlers then need not be followed. */
  get mayLabel(): boolean {
    return this.filesNamingLabels().length > 0;
  }

  /** The key under which the server puts its labels. */
  get labelKey(): string {
    const texts = this.filesNamingLabels().map((path) => this.modules.textOf(path));
    const usesOnlyIfc = texts.length > 0 && !texts.some((text) => /trust-annotations|labelwright\/labels/.test(text));
    return usesOnlyIfc ? "ifc" : TRUST_ANNOTATIONS;
  }

  /** True if a middleware may label what the handlers leave without a label. */
  get mayLabelLater(): boolean {
    return this.filesNamingLabels().some((path) => INTERCEPTS_CALLS.test(this.modules.textOf(path)));
  }

  /** False if nothing that a tool's code names leads to a label. */
  mayReachLabel({ handlers, dispatcher }: Answering, declaration: Place): boolean {
    const places = functionsIn([...handlers, handlers.length > 0 ? undefined : dispatcher]).map(({ term, scope }) =>
      placeOf(term, scope),
    );
    return (
      this.mayLabel && (places.length === 0 || [declaration, ...places].some((place) => this.reach().includes(place)))
    );
  }

  /** Returns nothing if there is no code to follow. */
  summaryOf({ name, handlers, dispatcher }: Answering): ResultSummary | undefined {
    const [own] = handlers;
    if (!own) {
      if (!dispatcher || name === undefined) return undefined;
      return this.trace(dispatcher, (callee) => requestFor(name, callee, this.evaluator())).summary;
    }
    // A wrapper may add the label. It counts only if it is seen to call the tool's own handler.
    for (const wrapper of handlers.slice(1).toReversed()) {
      const { summary, entered } = this.trace(wrapper, givenTo);
      if (entered.has(own.term)) return summary;
    }
    return this.trace(own, givenTo).summary;
  }

  /** `followTools` is called before a function is taken to belong to no tool. */
  looseIn(module: SourceModule, followTools?: () => void): LooseFunction[] {
    if (!NAMES_RESULT_LABEL.test(module.text)) return [];
    const names = module.statements.flatMap((statement) =>
      statement.kind === "assign" && /sensitive|confidentiality/i.test(codeAt(module, statement))
        ? namesBoundBy(statement.target)
        : [],
    );
    const isEntered = ({ term }: Closure): boolean => this.entered.has(term);
    const found = names.flatMap((name) =>
      functionsIn([this.evaluator().globals.own(name, module)]).map((closure) => ({ name, closure })),
    );
    if (!found.every(({ closure }) => isEntered(closure))) followTools?.();
    return found
      .filter(({ closure }) => !isEntered(closure))
      .map(({ name, closure }) => ({ name, summary: traceResults(closure, () => undefined, this.evaluator()).summary }))
      .filter(({ summary }) => hasLabel(summary));
  }

  private trace(handler: Closure, given: (callee: Closure) => Arguments): ReturnType<typeof traceResults> {
    const traced = traceResults(handler, given, this.evaluator());
    for (const term of traced.entered) this.entered.add(term);
    return traced;
  }
}
