import { groupBy, memoize, once } from "../../base/collections";
import type { JsonObject } from "../../base/json";
import type { Span, Syntax } from "../../syntax/document/syntax";
import type { HandlerEffect } from "../handlers/effects";
import { effectsOfDispatch, effectsOfHandler } from "../handlers/trace";
import { nearestTo } from "../lowering/paths";
import { Evaluator } from "../program/evaluator";
import { memberOf } from "../program/members";
import type { Modules, SourceModule } from "../program/modules";
import { placeOf } from "../program/scope";
import { type Closure, type Place, textOf, UNKNOWN } from "../program/values";
import { type Answering, type LooseFunction, ServerResults } from "../results/server-results";
import type { ResultSummary } from "../results/summary";
import { inferredSchema, jsonSchemaOf } from "../schemas/input-schema";
import { type ZodFault, zodFaultsOf } from "../schemas/zod-faults";
import { pairWithCaptured } from "../tools/captured";
import { type Declaration, declarationsOf, namelessIn } from "../tools/declarations";
import { holdsHints } from "../tools/definition";
import { converterOf, ToolSearch } from "../tools/search";
import { functionsIn, type HintSlot, isWithin, nameOf, type Sighting } from "../tools/sighting";
import { MAKES_SERVER, MENTIONS_MCP, NAMES_RESULT_LABEL, NAMES_SERVER, SERVES_TOOLS } from "../tools/signs";
import { SyntaxBuilder } from "../tools/to-syntax";
import type { Wrapper } from "../tools/wrappers";

/** What the configuration adds to a server's code. */
export interface SourceSettings {
  wrappers: readonly Wrapper[];
  /** The tools of a manifest that was captured from the running server. */
  captured: readonly JsonObject[];
}

/** Code that was not read: all of a server's tools, some of them, only a tool's name, or whatever lies past a limit. */
export interface LeftOut {
  kind: "all" | "some" | "name" | "limit";
  span: Span;
  reason?: string;
}

/** The parts of a file that have changed, and the declarations in it that have not. */
export interface Focus {
  path: string;
  spans: Span[];
  known: Span[];
}

export const overlaps = (a: Span, b: Span): boolean => a.start <= b.end && b.start <= a.end;

export interface DeclaredTool {
  syntax: Syntax;
  /** The literals in its file that are a part of it. */
  literals: Span[];
  /** Its handlers, where they are in the same file. */
  handlers: Span[];
  slot?: HintSlot;
  /** True if it was followed all the way to the SDK. */
  isRegistered: boolean;
  /** Where its name is given. */
  anchor: Span;
  /** Returns nothing if its handler was not found. */
  effects(): HandlerEffect[] | undefined;
  /** Returns nothing if its handler was not found. */
  results(): ResultSummary | undefined;
  /** False if its results certainly have no label. This is far quicker to tell than what they are. */
  mayLabel(): boolean;
  zodFaults(): ZodFault[];
  server: ServerFacts;
}

/** What the rules about one tool's results need to know of the server around it. */
export interface ServerFacts {
  /** False if its code never names a result's label. */
  readonly mayLabel: boolean;
  /** True if a middleware may label what the handlers do not. */
  readonly mayLabelLater: boolean;
  labelKey: () => string;
  /** The name that it gives itself. */
  name: () => string | undefined;
  toolNames: () => string[];
  tools: () => DeclaredTool[];
  /** Reads the whole server again, with other texts for some files. Returns nothing if one cannot be parsed. */
  toolsWith: (texts: ReadonlyMap<string, string>) => DeclaredTool[] | undefined;
}

/** A name that no tool has, for finding out what a dispatcher does for every tool. */
const NO_TOOL = "\u0001";
const siteOf = ({ chain }: HandlerEffect): string => chain.map(({ path, start }) => `${path} ${start}`).join();

/** The tools that the files of one package declare. */
export class ServerCode {
  private readonly evaluator: Evaluator;
  private readonly search: ToolSearch;
  private readonly results: ServerResults;
  private readonly facts: ServerFacts;
  private readonly isFocused: boolean;
  private readonly declarations: Declaration[];
  private readonly byPath: Map<string, Declaration[]>;

  /** With a `focus`, only the tools that are declared at its places are read. */
  constructor(
    private readonly modules: Modules,
    private readonly paths: readonly string[],
    private readonly settings: SourceSettings,
    /** `settled` is the whole package, as it was before the edit. */
    focus?: Focus & { settled: ServerCode },
  ) {
    this.results = new ServerResults(modules, paths[0] ?? "", () => this.declarations.map(({ anchor }) => anchor));
    this.isFocused = focus !== undefined;
    const whole = focus?.settled ?? this;
    this.facts = {
      get mayLabel() {
        return whole.results.mayLabel || (focus !== undefined && NAMES_RESULT_LABEL.test(modules.textOf(focus.path)));
      },
      get mayLabelLater() {
        return whole.results.mayLabelLater;
      },
      labelKey: once(() => whole.results.labelKey),
      name: once(() => whole.ownName()),
      toolNames: once(() => whole.declarations.flatMap(({ name }) => name ?? [])),
      tools: () => whole.declarations.map(whole.toolOf),
      toolsWith: (texts) => {
        const edited = [...texts].reduce((earlier, [path, text]) => earlier.withText(path, text), modules);
        const isBroken = [...texts.keys()].some((path) => edited.get(path)?.isDamaged !== false);
        return isBroken ? undefined : new ServerCode(edited, paths, settings).facts.tools();
      },
    };
    this.evaluator = new Evaluator(modules);
    const isInFocus = (term: Span): boolean => focus?.spans.some((span) => overlaps(span, term)) ?? true;
    if (focus)
      this.evaluator.skips = (term, { module }) =>
        module.path === focus.path &&
        !isInFocus(term) &&
        focus.known.some(({ start, end }) => term.start <= start && end <= term.end);
    const isChore = (path: string): boolean =>
      /(^|\/)scripts\//.test(path) &&
      !SERVES_TOOLS.test(modules.textOf(path)) &&
      !/\.tool\(/.test(modules.textOf(path));
    const searched = focus ? [focus.path] : paths.filter((path) => !isChore(path));
    this.search = new ToolSearch(this.evaluator, settings.wrappers).run(searched, focus && isInFocus);
    // An agent that is only a client of MCP has tools of its own, which merely look the same.
    const isServer = once(() => paths.some((path) => MAKES_SERVER.test(modules.textOf(path))));
    const isOurs = ({ certainty, definition, places: [at] }: Sighting): boolean =>
      certainty === "registered" ||
      holdsHints(definition.members.get("annotations")) ||
      isServer() ||
      (certainty === "shaped" && MENTIONS_MCP.test(modules.textOf(at?.path ?? "")));
    const declared = declarationsOf(this.search.sightings.filter(isOurs));
    for (const declaration of declared) this.addSchemas(declaration);
    this.declarations = pairWithCaptured(declared, focus ? [] : settings.captured, paths, modules);
    this.byPath = groupBy(this.declarations, ({ anchor }) => anchor.path);
  }

  get namedTools(): number {
    return this.declarations.filter(({ name }) => name !== undefined).length;
  }

  toolsIn(path: string): DeclaredTool[] {
    return (this.byPath.get(path) ?? []).map(this.toolOf);
  }

  looseFunctionsIn(module: SourceModule): LooseFunction[] {
    return this.results.looseIn(module, () => this.facts.tools().forEach((tool) => tool.mayLabel() && tool.results()));
  }

  private ownName(): string | undefined {
    for (const path of this.paths) {
      const name = NAMES_SERVER.exec(this.modules.textOf(path))?.[1];
      if (name) return name;
    }
    return undefined;
  }

  /** Returns the first place that plainly serves tools, if some of them could not be read. */
  readonly unread = once((): (LeftOut & { span: Place }) | undefined => {
    const { sightings } = this.search;
    // A template, or a copy of another tool, has no name of its own, and is not a tool that went unread.
    const nameless = namelessIn(sightings).filter(
      (sighting) => !sighting.object || (!converterOf(sighting) && sighting.definition.origins?.has("name")),
    );
    if (this.namedTools === 0) {
      const span = this.signOfServing() ?? nameless[0]?.places[0];
      return span && { kind: "all", span };
    }
    if (this.settings.captured.length > 0) return undefined;
    // A registration without a name hides no tool if the tools were read from their table, or if it is in a wrapper that nothing calls.
    const isTableRead = sightings.some((sighting) => sighting.certainty !== "registered" && nameOf(sighting));
    const computed = sightings.filter(({ certainty, definition }) => {
      const name = definition.members.get("name");
      return (
        certainty !== "described" && name?.kind === "unknown" && name.text !== undefined && !this.hasNameLike(name.text)
      );
    });
    const places = [
      ...nameless.filter((sighting) => !isTableRead && !converterOf(sighting)?.isParameter),
      ...computed,
    ].flatMap(({ places: [at] }) => at ?? []);
    const unchecked = places.find(
      (at) =>
        !this.declarations.some(
          ({ name, anchor, whole }) => name === undefined && (isWithin(anchor, at) || isWithin(at, whole)),
        ),
    );
    const span = unchecked ?? places[0];
    return span && { kind: unchecked ? "some" : "name", span };
  });

  private signOfServing(): Place | undefined {
    for (const path of this.paths) {
      for (const sign of this.modules.textOf(path).matchAll(new RegExp(SERVES_TOOLS, "g"))) {
        // A match in a comment or a string only quotes such code.
        const around = this.modules.get(path)?.tree.rootNode.descendantForIndex(sign.index, sign.index + 1);
        if (!/comment|string/.test(around?.type ?? ""))
          return { path, start: sign.index, end: sign.index + sign[0].length };
      }
    }
    return undefined;
  }

  /** Returns the places past which the code was not evaluated. */
  get limitsReached(): Place[] {
    return this.evaluator.limitsReached;
  }

  private hasNameLike(text: string): boolean {
    const pieces = text.split("\0");
    return this.declarations.some(({ name }) => name !== undefined && pieces.every((piece) => name.includes(piece)));
  }

  private addSchemas({ definition: { members }, handlers, anchor }: Declaration): void {
    const { evaluator } = this;
    for (const key of ["inputSchema", "outputSchema"]) {
      const given = members.get(key);
      if (given)
        members.set(
          key,
          evaluator.separately(anchor, () => jsonSchemaOf(given, evaluator)),
        );
    }
    if (members.get("inputSchema")?.kind !== "object")
      members.set(
        "inputSchema",
        evaluator.separately(anchor, () =>
          members.has("inputSchema") && handlers.length === 0 ? UNKNOWN : inferredSchema(handlers, evaluator),
        ),
      );
  }

  private readonly registrationsByName = once(() =>
    groupBy(
      this.search.sightings.filter(({ certainty }) => certainty === "registered"),
      (sighting) => nameOf(sighting)?.value,
    ),
  );

  private readonly toolOf = memoize((declaration: Declaration): DeclaredTool => {
    const { anchor, handlers, slot } = declaration;
    const builder = new SyntaxBuilder(declaration, this.modules.get(anchor.path));
    return {
      syntax: builder.root(),
      anchor,
      isRegistered: declaration.isRegistered === true,
      literals: builder.literals,
      handlers: handlers.map(({ term, scope }) => placeOf(term, scope)).filter(({ path }) => path === anchor.path),
      slot: slot?.at.path === anchor.path ? slot : undefined,
      effects: once(() => this.effectsOf(declaration)),
      results: once(() => this.results.summaryOf(this.answering(declaration))),
      mayLabel: once(() =>
        this.isFocused ? this.facts.mayLabel : this.results.mayReachLabel(this.answering(declaration), anchor),
      ),
      zodFaults: once(() =>
        zodFaultsOf(this.registrationsByName().get(declaration.name ?? NO_TOOL) ?? [], this.modules),
      ),
      server: this.facts,
    };
  });

  private answering({ name, handlers, anchor, objects }: Declaration): Answering {
    const { evaluator } = this;
    const methods = (): Closure[] =>
      objects.flatMap((object) =>
        functionsIn(["call_tool", "run_tool"].map((key) => memberOf(evaluator, object, key))),
      );
    const [dispatcher] = nearestTo(anchor.path, this.search.dispatchers, ({ scope }) => scope.module.path);
    return { name, handlers: handlers.length > 0 ? handlers : methods(), dispatcher };
  }

  private effectsOf(declaration: Declaration): HandlerEffect[] | undefined {
    const { evaluator } = this;
    const { name, handlers, dispatcher } = this.answering(declaration);
    const about = `${name} ${textOf(declaration.definition.members.get("description"))}`;
    if (handlers[0]) return effectsOfHandler(handlers[0], about, evaluator);
    if (!dispatcher || name === undefined) return undefined;
    const common = this.commonEffects(dispatcher);
    return effectsOfDispatch(dispatcher, name, about, evaluator).filter((effect) => !common.has(siteOf(effect)));
  }

  /** What happens whichever tool is called says nothing about any one of them. */
  private readonly commonEffects = memoize(
    (dispatcher: Closure) => new Set(effectsOfDispatch(dispatcher, NO_TOOL, "", this.evaluator).map(siteOf)),
  );
}
