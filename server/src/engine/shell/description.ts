import type { Skipped } from "./action";

/** What a program does, as data. `schemas/program.schema.json` says what each key and role means. */

export type Role =
  | "text"
  | "guess"
  | "name"
  | "read"
  | "search"
  | "glob"
  | "file_type"
  | "exclude"
  | "exclude_file"
  | "exclude_folder"
  | "revision"
  | "branch_or_file"
  | "env_file"
  | "write"
  | "edit"
  | "delete"
  | "erase"
  | "source"
  | "moved"
  | "target"
  | "archive"
  | "folder"
  | "url"
  | "host"
  | "header"
  | "data"
  | "method"
  | "remote"
  | "repository"
  | "endpoint"
  | "remote_source"
  | "remote_target"
  | "package"
  | "setting"
  | "git_setting"
  | "key_value"
  | RestRole
  | Language;

/** An operand with one of these roles ends the options, and takes all the words after it. */
export const REST_ROLES = [
  "command",
  "line",
  "inline",
  "script",
  "module",
  "npm_command",
  "pypi_command",
  "arguments",
] as const;
export type RestRole = (typeof REST_ROLES)[number];

export type Language = "shell" | "python" | "javascript" | "perl" | "sed" | "awk" | "jq" | "code";

export type Registry = "npm" | "pypi";

/** In each table, a key is one or more names with spaces between them. */
export type Table<Value> = Readonly<Record<string, Value>>;

export interface Description {
  like?: string;
  registry?: Registry;
  syntax?: "find" | "xargs" | "dashless";

  commands?: Table<Description>;
  keeps_options?: boolean;
  flags?: string;
  options?: Table<Role | Option>;
  other_options?: "harmless" | "unclear";
  operands?: readonly Role[];
  last?: Role;
  default?: string;
  stdin?: Language;
  edits?: boolean;
  archive?: "write";
  by_count?: Table<Description>;
  words?: Table<Description>;

  reads?: readonly string[];
  writes?: readonly string[];
  runs?: boolean;
  tasks?: boolean;
  patches?: boolean;
  fetches?: string | { place: string };
  uploads?: boolean;
  saves?: boolean;
  destroys?: string;
  reveals?: string;
  changes?: string;
  unclear?: string;
  harmless?: boolean;
  instead?: string;
  skips?: readonly Skipped[];
  prints?: string;
}

/** An option replaces parts of its program's description. */
export interface Option extends Description {
  value?: Role | readonly Role[];
}

export function isRestRole(role: Role | undefined): role is RestRole {
  return REST_ROLES.some((rest) => rest === role);
}
