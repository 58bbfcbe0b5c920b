import { type Fingerprint, fingerprintsOf, followItems } from "../engine/analysis/what-if/step-outline";
import { sha256 } from "../engine/base/hash";
import { visible } from "../engine/base/wording";
import type { Contents } from "../engine/formats/files/contents";
import { refOf } from "../engine/formats/files/step";
import { expectsOnlyLabels, stepsThatExpectLabels } from "../engine/formats/session";
import { parseRef } from "../engine/monitor/tool-ref";
import { childAt, spanOf } from "../engine/syntax/document/locate";
import type { Node } from "../engine/syntax/document/document";
import { toRange } from "./convert";
import type { SessionEntry, TestedStep } from "./protocol";
import type { Services } from "./services";

/** Gives the items of a list ids that stay with them through edits, since an editor keeps test results by id. */
class Ids {
  private items: Fingerprint[] = [];
  private ids: string[] = [];

  /** A new item's id starts with `stemOf` its fingerprint, so that an unchanged file has the same ids after a restart. */
  constructor(private readonly stemOf: (item: Fingerprint) => string) {}

  follow(items: Fingerprint[]): string[] {
    const kept = new Map([...followItems(this.items, items)].map(([from, to]) => [to - 1, this.ids[from - 1]]));
    const taken = new Set(kept.values());
    const unused = (stem: string): string => {
      let number = 1;
      while (taken.has(`${stem} ${number}`)) number++;
      taken.add(`${stem} ${number}`);
      return `${stem} ${number}`;
    };
    this.items = items;
    return (this.ids = items.map((item, index) => kept.get(index) ?? unused(this.stemOf(item))));
  }
}

const revisionOf = (session: Node): string => sha256(JSON.stringify(session.value)).toString("base64url");

function entryOf(session: Node, stepIds: readonly string[]): Omit<SessionEntry, "id" | "uri" | "index"> {
  const tested = (step: Node): TestedStep => {
    const ref = refOf(step);
    return {
      id: stepIds[Number(step.key)] ?? "",
      step: Number(step.key) + 1,
      tool: visible(parseRef(ref.string ?? "")?.tool ?? ref.string ?? ""),
      range: toRange(ref.document, spanOf(ref)),
    };
  };
  return {
    title: visible(session.get("title").string ?? session.document.name),
    line: session.document.lines.positionAt(childAt(session).syntax.start).line,
    revision: revisionOf(session),
    expectsOnlyLabels: expectsOnlyLabels(session),
    decisionSteps: session
      .get("steps")
      .items()
      .filter((step) => step.has("expect"))
      .map(tested),
    labelSteps: stepsThatExpectLabels(session).flatMap((step) => {
      const ref = parseRef(step.get("call").string ?? "");
      return ref ? { ...tested(step), server: ref.server } : [];
    }),
  };
}

/** The sessions of one file. While it has a syntax error, they are those that it last had. */
class SessionFile {
  private readonly sessionIds: Ids;
  private stepIds = new Map<string, Ids>();
  private lastWhole?: SessionEntry[];

  constructor(private readonly path: string) {
    this.sessionIds = new Ids(() => path);
  }

  entries({ document, sessions }: Contents, uri: string): SessionEntry[] {
    const [problem] = document.problems;
    if (!problem) return (this.lastWhole = this.follow(sessions, uri));
    const syntaxError = `Line ${document.lines.positionAt(problem.start).line + 1} has a syntax error.`;
    const unread = { id: `${this.path} 1`, uri, index: 0, line: 0, title: visible(document.name), revision: "" };
    const entries = this.lastWhole ?? [{ ...unread, expectsOnlyLabels: false, decisionSteps: [], labelSteps: [] }];
    return entries.map((entry) => ({ ...entry, syntaxError }));
  }

  private follow(sessions: readonly Node[], uri: string): SessionEntry[] {
    const ids = this.sessionIds.follow(sessions.map((session) => ({ digest: revisionOf(session), ref: "" })));
    this.stepIds = new Map(ids.map((id) => [id, this.stepIds.get(id) ?? new Ids(({ digest }) => digest)]));
    return sessions.map((session, index) => {
      const id = ids[index] ?? "";
      return { id, uri, index, ...entryOf(session, this.stepIds.get(id)?.follow(fingerprintsOf(session)) ?? []) };
    });
  }
}

/** The workspace's sessions, with the steps in them that are tests. */
export class SessionList {
  private files = new Map<string, SessionFile>();

  constructor(private readonly services: Services) {}

  async entries(): Promise<SessionEntry[]> {
    const { project, editor } = this.services;
    await project.settled();
    const found = this.services.filesFound(({ kind }) => kind === "session");
    this.files = new Map(found.map(({ document: { path } }) => [path, this.files.get(path) ?? new SessionFile(path)]));
    return found.flatMap(
      ({ document: { path }, contents }) => this.files.get(path)?.entries(contents, editor.uriOf(path)) ?? [],
    );
  }
}
