import { Surroundings } from "../engine/assist/surroundings";
import type { Policy } from "../engine/flow/policy";
import type { Checked } from "../engine/lint/check";
import { toPath } from "./convert";
import type { Editor } from "./editor";
import type { Project } from "./project";

/** What every request handler works with. */
export class Context {
  constructor(
    readonly project: Project,
    readonly editor: Editor,
  ) {}

  around({ survey }: Checked): Surroundings {
    return new Surroundings(survey, this.project.workspace.files());
  }

  /** Every policy that has been found so far. */
  readonly policies = (): Policy[] =>
    this.project
      .soFar()
      .filter(({ survey }) => survey.policies.length > 0)
      .flatMap((checked) => this.around(checked).policies());

  /** Makes a handler for requests about a file, which answers null if the file is not ours. Most are left to a source file's own server. */
  about<Params extends { textDocument: { uri: string } }, Result>(
    answer: (checked: Checked, params: Params, context: Context) => Result,
    { inSource = false } = {},
  ): (params: Params) => Result | null {
    return (params) => {
      const checked = this.project.current(toPath(params.textDocument.uri));
      return checked && (inSource || checked.kind !== "source") ? answer(checked, params, this) : null;
    };
  }
}
