import type { MessagePort } from "node:worker_threads";
import { answerActionCommand } from "./action-command";
import { resolveAction } from "./code-actions";
import { Editor } from "./editor";
import type { FileSummary } from "./file-report";
import { forEachFileRequest } from "./file-requests";
import { answerGuardRequests } from "./guard";
import { references } from "./navigation";
import { Project } from "./project";
import { renameAt } from "./rename";
import { answerReviews } from "./review";
import { Services } from "./services";
import { SETTLE, SUMMARY } from "./thread-protocol";
import { connectToMain, followMain, reportingTo } from "./worker-thread";

/**
 * Does the work that could hold up a keystroke, but must not wait for a scan: it checks open source code, and answers
 * the requests that read source code or the whole workspace.
 */
export function serveProject(port: MessagePort): void {
  const main = connectToMain(port);
  const editor = new Editor();
  const summaries = new Map<string, FileSummary>();
  const project = new Project("project", {
    ...reportingTo(main, editor),
    othersSettled: () => main.sendRequest(SETTLE),
  });
  const services = new Services(project, editor, summaries);
  followMain(main, services);
  main.onNotification(SUMMARY, (summary) => {
    if (summary.kind) summaries.set(summary.path, summary);
    else summaries.delete(summary.path);
  });

  forEachFileRequest(services, (method, answer) =>
    main.onRequest(method, (params: Parameters<typeof answer>[0]) => project.withGrammars(() => answer(params))),
  );
  main.onCodeActionResolve((action) => project.withGrammars(() => resolveAction(action, services)));
  main.onReferences((params) => references(params, services));
  main.onRenameRequest((params) => renameAt(params, services));
  answerActionCommand(main, services);
  answerReviews(main, services);
  answerGuardRequests(main, services);
  main.listen();
}
