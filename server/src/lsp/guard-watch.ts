import { statSync } from "node:fs";
import { basename } from "node:path";
import { buildPreview } from "../engine/analysis/preview/build";
import { unique } from "../engine/base/collections";
import { messageOf, visible } from "../engine/base/wording";
import { isUnreadable } from "../engine/formats/files/files";
import { type ConversationSummary, listConversations, runOf } from "../guard/history";
import { HOSTS } from "../guard/hosts";
import { Journal, journalIn } from "../guard/journal";
import { realPath } from "../guard/real-paths";
import { conversationFolder, hashOf, kept, stateFolder } from "../guard/state-folder";
import type { GuardState, HostStatus } from "../installation/model";
import { guardStatus, hostStatus } from "../installation/status";
import { isWithin } from "../workspace/paths";
import type { Watched, WatchedConversation, WatchParams } from "./guard-protocol";
import type { Services } from "./services";

/** Throws the cause if the conversation is gone or cannot be read. */
export function conversationNamed(id: string, all = listConversations().conversations): ConversationSummary {
  const found = all.find((conversation) => conversation.id === id);
  if (found) return found;
  // A damaged conversation is missing from the list. Opening its journal throws the cause, which is better than "no
  // longer there".
  new Journal(conversationFolder(id));
  throw new Error(`the conversation is no longer in ${stateFolder()}`);
}

function sizeAndTimeOf(path: string): string {
  try {
    const { size, ctimeMs } = statSync(path);
    return `${size} ${ctimeMs}`;
  } catch (error) {
    return messageOf(error);
  }
}

/** VS Code and Copilot CLI also run the hooks in Claude Code's settings, and the strictest answer wins. */
const STRICTEST_FIRST: GuardState[] = ["denying everything", "enforcing", "observing", "not running", "not installed"];

async function statusFor({ host, root }: ConversationSummary): Promise<HostStatus> {
  const own = await hostStatus(host, root);
  const other = host === "vscode" ? await hostStatus("claude", root) : own;
  return STRICTEST_FIRST.indexOf(other.state) < STRICTEST_FIRST.indexOf(own.state) ? other : own;
}

/** Answers a client that asks again and again. While nothing changes, no conversation is read. */
export class Watcher {
  /** The conversation that was last shown, whose policy and settings are watched too. */
  private shown?: ConversationSummary;

  constructor(private readonly services: Services) {}

  async look({ conversation, stamp }: WatchParams): Promise<Watched | null> {
    const watched: Watched = { stamp: "", stateFolder: stateFolder(), installed: [], conversations: [], problems: [] };
    try {
      watched.installed = await this.installed();
      // The stamp is taken before the reading, so that whatever is written meanwhile changes it and shows at the next
      // request.
      watched.stamp = await this.stampFor(conversation, watched.installed);
      if (watched.stamp === stamp) return null;
      await this.read(watched, conversation);
    } catch (error) {
      watched.problems.unshift(visible(messageOf(error)));
      watched.stamp ||= hashOf(messageOf(error));
    }
    return watched.stamp === stamp ? null : watched;
  }

  private get roots(): readonly string[] {
    return this.services.project.workspace.roots;
  }

  /** The hash of the policy's text as the editor has it, saved or not. */
  private policyHash(): string | undefined {
    const policy = this.shown?.policy;
    const document = policy === undefined ? undefined : this.services.project.workspace.store.get(policy);
    return !document || isUnreadable(document) ? undefined : hashOf(document.text);
  }

  private async installed(): Promise<HostStatus[]> {
    const statuses = await Promise.all(this.roots.map((root) => guardStatus(root)));
    return statuses.flatMap(({ hosts }) => hosts).filter(({ state }) => state !== "not installed");
  }

  private async stampFor(conversation: string | undefined, installed: HostStatus[]): Promise<string> {
    const status = this.shown && (await statusFor(this.shown));
    const folders = kept("conversations");
    const journals = folders.map(({ path }) => sizeAndTimeOf(journalIn(path)));
    return hashOf(JSON.stringify([conversation, this.policyHash(), installed, status, folders, journals]));
  }

  /** Fills `watched` in as far as it gets, so that the other conversations can be picked even if this one is damaged. */
  private async read(watched: Watched, id: string | undefined): Promise<void> {
    const { conversations, unreadable } = listConversations();
    const roots = this.roots.map(realPath);
    const ours = conversations.filter(({ root }) => roots.some((own) => isWithin(own, root) || isWithin(root, own)));
    watched.conversations = ours.map(({ id, host, time, steps, denials }) => ({
      id,
      host: HOSTS[host].title,
      time,
      steps,
      denials,
    }));

    const summary = id === undefined ? ours[0] : conversationNamed(id, ours);
    // An unreadable conversation that is newer than the one on show is reported, because it may be the one that the
    // user means to watch.
    const later = unreadable.filter(({ time }) => time > (ours[0]?.time ?? 0));
    watched.problems = unique(later.map(({ message }) => visible(message)));
    watched.shown = summary && this.show(summary, await statusFor(summary));
  }

  private show(summary: ConversationSummary, status: HostStatus): WatchedConversation {
    const { session, trace } = runOf(summary);
    const preview = buildPreview(session, trace);
    const { id, observes, policy } = summary;
    this.shown = summary;
    const hash = this.policyHash();
    const start = { line: 0, character: 0 };
    const top = policy === undefined ? [] : [{ path: policy, label: visible(basename(policy)), start, end: start }];
    const links = [...preview.links, ...top].map((link) => ({ ...link, path: this.services.editor.uriOf(link.path) }));
    return {
      id,
      observes,
      status,
      keepsPolicy: new Journal(summary.folder).conversation?.keepsPolicy === true,
      preview: { ...preview, links },
      policyLink: top.length > 0 ? links.length - 1 : undefined,
      underOlderPolicy: trace.calls
        .filter(({ enforced }) => enforced && enforced.textHash !== hash)
        .map(({ step }) => step),
    };
  }
}
