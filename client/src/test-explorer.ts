import {
  Disposable,
  Location,
  type TestItem,
  TestMessage,
  type TestRun,
  TestRunProfileKind,
  type TestRunRequest,
  tests,
  TestTag,
  Uri,
} from "vscode";
import type { CallView, Link, Preview } from "../../server/src/engine/analysis/preview/model";
import { describeFailedExpectation, describeTally } from "../../server/src/engine/analysis/preview/phrases";
import type { SessionEntry, TestedStep } from "../../server/src/lsp/protocol";
import { withoutIcons } from "./inert";
import { rangeOf } from "./links";
import type { LiveTest, LiveVerifier } from "./live-verifier";
import type { Sessions } from "./sessions";

const REFRESH_DELAY_MS = 300;
const SIMULATED = new TestTag("simulated");
const LIVE = new TestTag("live");

function message(text: string, link: Link | undefined): TestMessage {
  return Object.assign(new TestMessage(text), { location: link && new Location(Uri.parse(link.path), rangeOf(link)) });
}

function callsByStep(preview: Preview | null): Map<number, CallView> {
  return new Map((preview?.steps ?? []).filter((view) => view.kind === "call").map((view) => [view.step, view]));
}

/** All that a session's results rest on. Opening its file, or editing a comment, leaves this as it is. */
function basisOf({ revision, syntaxError }: SessionEntry, preview: Preview | null): string {
  const decisions = [...callsByStep(preview).values()].map(({ decision }) => decision);
  return JSON.stringify([revision, syntaxError, preview?.blockers.map(({ text }) => text), decisions]);
}

/** A session in the tree, with a child for each `expect` and each `expect_label`. */
class SessionTests {
  /** What the results on show rest on, as `basisOf` gives it. Absent if there are no results. */
  basis?: string;
  private isOutdated = false;
  /** The ids of the steps whose `expect` held in their last run. */
  readonly passed = new Set<string>();
  /** VS Code can only dim a result. To take a tick away, the step's test is replaced, and this counts how often. */
  private readonly replacements = new Map<string, number>();

  constructor(
    readonly item: TestItem,
    public entry: SessionEntry,
    private readonly createChild: (id: string) => TestItem,
  ) {}

  decisionTest(step: TestedStep): TestItem {
    return this.child(`decision ${this.replacements.get(step.id) ?? 0} ${step.id}`, step, SIMULATED);
  }

  labelTest(step: TestedStep): TestItem {
    return Object.assign(this.child(`label ${step.id}`, step, LIVE), { description: "label" });
  }

  show(entry: SessionEntry): void {
    this.entry = entry;
    const { title, syntaxError, expectsOnlyLabels, decisionSteps, labelSteps } = entry;
    Object.assign(this.item, {
      label: withoutIcons(title),
      // VS Code keeps the old description if the new one is undefined.
      description: syntaxError ?? (this.isOutdated ? "Changed since it was run." : ""),
      tags: [...(expectsOnlyLabels ? [] : [SIMULATED]), ...(labelSteps.length > 0 ? [LIVE] : [])],
    });
    this.item.children.replace([
      ...decisionSteps.map((step) => this.decisionTest(step)),
      ...labelSteps.map((step) => this.labelTest(step)),
    ]);
  }

  markRun(preview: Preview | null): void {
    this.basis = basisOf(this.entry, preview);
    this.isOutdated = false;
    this.show(this.entry);
  }

  /** Also takes the tick from each step that passed, and would now fail. */
  markOutdated(preview: Preview | null): void {
    this.isOutdated = true;
    const calls = callsByStep(preview);
    for (const { id, step } of this.entry.decisionSteps)
      if (calls.get(step)?.expectation?.holds === false && this.passed.delete(id))
        this.replacements.set(id, (this.replacements.get(id) ?? 0) + 1);
    this.show(this.entry);
  }

  private child(id: string, { step, tool, range }: TestedStep, tag: TestTag): TestItem {
    return Object.assign(this.item.children.get(id) ?? this.createChild(id), {
      label: `${step}. ${withoutIcons(tool)}`,
      sortText: `${step}`.padStart(6, "0"),
      range: rangeOf(range),
      tags: [tag],
    });
  }
}

function report(run: TestRun, session: SessionTests, preview: Preview | null): void {
  const { item, entry, passed } = session;
  if (!preview || preview.blockers.length > 0) {
    const causes = preview?.blockers.map(({ text, link }) =>
      message(text, link === undefined ? undefined : preview.links[link]),
    );
    return reportUnable(run, item, causes ?? [new TestMessage("The file is no longer a session.")]);
  }
  run.appendOutput(`${preview.title}: ${describeTally(preview.tally)}\r\n`, undefined, item);
  if (item.children.size === 0) run.skipped(item);
  const calls = callsByStep(preview);
  passed.clear();
  for (const step of entry.decisionSteps) {
    const test = session.decisionTest(step);
    const { expectation, summary } = calls.get(step.step) ?? {};
    if (!expectation) run.skipped(test);
    else if (expectation.holds) {
      run.passed(test);
      passed.add(step.id);
    } else
      run.failed(
        test,
        message(`${describeFailedExpectation(expectation)} ${summary}`, preview.links[expectation.link]),
      );
  }
}

/** The steps of a session that could not run must not keep the ticks of an earlier run. */
function reportUnable(run: TestRun, item: TestItem, causes: TestMessage[]): void {
  item.children.forEach((child) => run.skipped(child));
  run.errored(item, causes);
}

function asLiveTest(session: SessionTests): LiveTest {
  const { item, entry } = session;
  const testOf = (number: number): TestItem | undefined => {
    const step = entry.labelSteps.find((candidate) => candidate.step === number);
    return step && session.labelTest(step);
  };
  return { item, entry, testOf };
}

/** Sessions as tests. */
export class TestExplorer implements Disposable {
  private readonly controller = tests.createTestController("labelwright", "Labelwright sessions");
  private known = new Map<string, SessionTests>();
  private readonly subscriptions: Disposable;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly sessions: Sessions,
    private readonly verifier: LiveVerifier,
  ) {
    const { controller } = this;
    controller.refreshHandler = () => this.refresh();
    controller.resolveHandler = () => this.refresh();
    const { Run } = TestRunProfileKind;
    const both = controller.createRunProfile("Simulate and verify", Run, (request) =>
      this.run(request, [SIMULATED, LIVE]),
    );
    both.isDefault = true;
    both.configureHandler = () => verifier.forgetServers();
    controller.createRunProfile("Simulate only", Run, (request) => this.run(request, [SIMULATED])).tag = SIMULATED;
    this.subscriptions = Disposable.from(
      controller,
      sessions.onDidChange(() => {
        clearTimeout(this.timer);
        this.timer = setTimeout(() => void this.refresh(), REFRESH_DELAY_MS);
      }),
    );
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }

  private async discover(): Promise<void> {
    const found = await this.sessions.all();
    this.known = new Map(found.map((entry) => [entry.id, this.known.get(entry.id) ?? this.create(entry)]));
    for (const entry of found) this.known.get(entry.id)?.show(entry);
    this.controller.items.replace([...this.known.values()].map(({ item }) => item));
  }

  private create(entry: SessionEntry): SessionTests {
    const createItem = (id: string): TestItem => this.controller.createTestItem(id, "", Uri.parse(entry.uri));
    return new SessionTests(createItem(entry.id), entry, createItem);
  }

  /** Brings the tree up to date, and marks the results that an edit has outdated. */
  private async refresh(): Promise<void> {
    await this.discover();
    for (const session of [...this.known.values()].filter(({ basis }) => basis !== undefined)) {
      const preview = await this.simulate(session);
      if (session.basis === basisOf(session.entry, preview)) continue;
      session.markOutdated(preview);
      this.controller.invalidateTestResults(session.item);
    }
  }

  private async simulate({ entry }: SessionTests): Promise<Preview | null> {
    return entry.expectsOnlyLabels || entry.syntaxError ? null : this.sessions.preview(entry);
  }

  private async run(request: TestRunRequest, kinds: readonly TestTag[]): Promise<void> {
    const run = this.controller.createTestRun(request);
    // Whole sessions are run, since a step depends on those before it.
    const included = request.include?.map(({ id, parent, tags }) => ({ id: parent?.id ?? id, tags }));
    try {
      await this.discover();
      const asked = included ?? [...this.known.values()].map(({ item }) => item);
      const sessionsFor = (kind: TestTag): SessionTests[] =>
        [...this.known.values()]
          .filter(({ item }) => kinds.includes(kind) && !request.exclude?.includes(item))
          .filter(({ item }) => asked.some(({ id, tags }) => id === item.id && tags.includes(kind)));
      const simulated = sessionsFor(SIMULATED);
      const live = sessionsFor(LIVE);
      for (const session of new Set([...simulated, ...live])) {
        if (run.token.isCancellationRequested) return;
        const preview = await this.simulate(session);
        const { syntaxError } = session.entry;
        session.markRun(preview);
        if (syntaxError) reportUnable(run, session.item, [new TestMessage(syntaxError)]);
        else if (simulated.includes(session)) report(run, session, preview);
      }
      await this.verifier.verify(run, live.filter(({ entry }) => !entry.syntaxError).map(asLiveTest));
    } finally {
      run.end();
    }
  }
}
