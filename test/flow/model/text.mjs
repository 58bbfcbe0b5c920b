const escaped = (text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

export const asList = (value) => (value === undefined ? [] : [value].flat());
export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** Whether a glob, with `*`, `?` and classes, matches the whole text. */
export function matches(glob, text) {
  const pattern = glob.replace(/\[(!?)([^\]]+)\]|./gs, (part, negated, members) => {
    if (members) return `[${negated && "^"}${members.replace(/[\\^[]/g, "\\$&")}]`;
    return { "*": ".*", "?": "." }[part] ?? escaped(part);
  });
  return new RegExp(`^${pattern}$`, "su").test(text);
}

/** Whether an entry of a v2 reader list, where only `*` is special, matches a member. */
export const admits = (entry, member) => new RegExp(`^${entry.split("*").map(escaped).join(".*")}$`, "s").test(member);

/** Whether the text stands whole in the passage, ignoring case. */
export function occurs(text, passage) {
  const word = "[\\p{L}\\p{N}]";
  const joint = "[_@./+\\-]";
  const whole = `(?<!${word}${joint}?)${escaped(text.toLowerCase())}(?!${joint}?${word})`;
  return text !== "" && new RegExp(whole, "u").test(passage.toLowerCase());
}
