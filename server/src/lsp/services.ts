import type { FlowPolicy } from "../engine/formats/flow/policy";
import { Surroundings } from "../engine/ide/places/surroundings";
import type { Checked } from "../engine/lint/checking/check";
import { languageOf } from "../engine/source/languages";
import { toPath } from "./convert";
import type { Editor } from "./editor";
import type { FileSummary } from "./file-report";
import type { Project } from "./project";
import { refuseIfQuick } from "./quick-workspace";

type Answer<Params, Result> = (checked: Checked, params: Params, services: Services) => Result;

interface AboutFile {
  textDocument: { uri: string };
}

/** What every request handler works with. */
export class Services {
  constructor(
    readonly project: Project,
    readonly editor: Editor,
    /** What each file that is ours was last found to be, by whichever thread checks it. */
    readonly summaries: ReadonlyMap<string, FileSummary>,
  ) {}

  around({ contents }: Checked): Surroundings {
    return new Surroundings(contents, this.project.workspace.files());
  }

  /** Reads some of the files that have been found so far, in the order of their paths. */
  filesFound(isWanted: (summary: FileSummary) => boolean): Checked[] {
    const paths = [...this.summaries.values()].filter(isWanted).map(({ path }) => path);
    return this.project.currentOfEach(paths.sort());
  }

  /** Every policy that has been found so far. To load them reads all of their manifests. */
  readonly policies = (): FlowPolicy[] => {
    const holdsPolicies = (summary: FileSummary): boolean => summary.holdsPolicies;
    if ([...this.summaries.values()].some(holdsPolicies)) refuseIfQuick(this.project.workspace);
    return this.filesFound(holdsPolicies).flatMap((checked) => this.around(checked).policies());
  };

  /** Makes a handler that answers null for a file that is not ours. */
  aboutAnyFile<Params extends AboutFile, Result>(answer: Answer<Params, Result>): (params: Params) => Result | null {
    return (params) => {
      const checked = this.project.current(toPath(params.textDocument.uri));
      return checked ? answer(checked, params, this) : null;
    };
  }

  /** Makes a handler that also answers null in source code, which is left to the language's own server. */
  aboutDataFile<Params extends AboutFile, Result>(answer: Answer<Params, Result>): (params: Params) => Result | null {
    const handler = this.aboutAnyFile(answer);
    return (params) => (languageOf(toPath(params.textDocument.uri)) ? null : handler(params));
  }
}
