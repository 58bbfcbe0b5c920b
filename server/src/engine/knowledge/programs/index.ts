import agents from "./agents.json";
import clouds from "./clouds.json";
import containers from "./containers.json";
import databases from "./databases.json";
import documents from "./documents.json";
import dotnet from "./dotnet.json";
import files from "./files.json";
import forges from "./forges.json";
import git from "./git.json";
import go from "./go.json";
import interpreters from "./interpreters.json";
import javascript from "./javascript.json";
import jvm from "./jvm.json";
import languages from "./languages.json";
import network from "./network.json";
import python from "./python.json";
import rubyAndPhp from "./ruby-and-php.json";
import rust from "./rust.json";
import system from "./system.json";
import tasks from "./tasks.json";
import text from "./text.json";
import versionControl from "./version-control.json";
import wrappers from "./wrappers.json";

/**
 * What programs do, in the form of a policy's `programs`. The most used tables come first, because the built program
 * parses a table only when a look-up reaches it.
 */
export function builtInPrograms(): Iterable<unknown> {
  return [
    git,
    text,
    files,
    wrappers,
    interpreters,
    python,
    javascript,
    system,
    forges,
    network,
    tasks,
    rust,
    go,
    jvm,
    containers,
    languages,
    rubyAndPhp,
    dotnet,
    documents,
    databases,
    versionControl,
    agents,
    clouds,
  ];
}
