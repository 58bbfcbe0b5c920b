// Turns the README and the changelog into the two tabs of the installed extension's page.
// VS Code keeps only https pictures there, and only links to the web or to the same tab. Labelwright has no site to
// link to, so the manual follows the README on its tab, and pictures are left to the command Open Manual.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, posix } from "node:path";
import MarkdownIt from "markdown-it";

const WEB_ADDRESS = /^https?:/;
const FILE_LINK = /\[([^\]]+)\]\((\.\.\/[^)]+)\)/g;
const OPEN_MANUAL = "<strong>Labelwright: Open Manual</strong>";

const markdown = new MarkdownIt({ html: true });
const { escapeHtml } = markdown.utils;

/** The page and the heading that a link on `page` leads to. */
function targetOf(href, page) {
  const [path, heading] = href.split("#");
  return { page: path ? posix.join(posix.dirname(page), path) : page, heading };
}

/** Pages share one tab, so each id holds its page's name. */
const idOf = ({ page, heading }) => [page.replaceAll(/\W/g, "-"), heading].filter(Boolean).join("--");

/** A heading's anchor, as GitHub spells it. */
const anchorOf = (title) =>
  title
    .toLowerCase()
    .replaceAll(/[^\w -]/g, "")
    .replaceAll(" ", "-");

Object.assign(markdown.renderer.rules, {
  heading_open(tokens, index, _options, { page }) {
    const id = idOf({ page, heading: anchorOf(tokens[index + 1].content) });
    return `<${tokens[index].tag} id="${id}">`;
  },
  link_open(tokens, index, _options, { page, pages }) {
    const href = tokens[index].attrGet("href");
    if (WEB_ADDRESS.test(href)) return `<a href="${escapeHtml(href)}">`;
    const target = targetOf(href, page);
    if (pages.includes(target.page)) return `<a href="#${idOf(target)}">`;

    // No link on this tab can reach another file, so the text is followed by the file's name.
    const end = tokens.slice(index).find(({ type }) => type === "link_close");
    end.meta = { file: target.page };
    return "";
  },
  link_close(tokens, index) {
    const { meta } = tokens[index];
    return meta ? ` (<code>${escapeHtml(meta.file)}</code>)` : "</a>";
  },
  image: (tokens, index) => `<em>${escapeHtml(tokens[index].content)}.</em> ${OPEN_MANUAL} shows the picture.`,
  // VS Code colours code only while it is still Markdown.
  fence(tokens, index) {
    const { markup, info, content } = tokens[index];
    return `\n\n${markup}${info}\n${content}${markup}\n\n`;
  },
});

function tabOf(root, pages) {
  const render = (page) => markdown.render(readFileSync(join(root, page), "utf8"), { page, pages });
  return pages.map((page) => `<div id="${idOf({ page })}">\n${render(page)}</div>\n`).join("\n");
}

/** The manual's pages, in the order of the README's table, and then the rules. */
export function manualPages(root) {
  const readme = readFileSync(join(root, "README.md"), "utf8");
  const pagesIn = (folder) =>
    readdirSync(join(root, folder))
      .filter((name) => name.endsWith(".md"))
      .map((name) => `${folder}/${name}`)
      .sort();
  const topics = pagesIn("docs").sort((one, other) => readme.lastIndexOf(one) - readme.lastIndexOf(other));
  return [...new Set([...topics, "docs/rules/README.md", ...pagesIn("docs/rules")])];
}

/** A page of the manual in which a link to anything that does not ship, such as source code, is that file's name. */
export function withoutDeadLinks(root, page) {
  return readFileSync(join(root, page), "utf8").replaceAll(FILE_LINK, (link, text, href) => {
    const file = targetOf(href, page).page;
    return statSync(join(root, file), { throwIfNoEntry: false })?.isFile() ? link : `${text} (\`${file}\`)`;
  });
}

export const detailsTab = (root) => tabOf(root, ["README.md", ...manualPages(root), "CHANGELOG.md"]);

export const changelogTab = (root) =>
  `${tabOf(root, ["CHANGELOG.md"])}\n<p>The pages under <code>docs</code> are on the Details tab, and in ${OPEN_MANUAL}.</p>\n`;
