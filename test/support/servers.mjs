export const tool = (name, parameters = [], more = {}) => ({
  name,
  inputSchema: {
    type: "object",
    properties: Object.fromEntries(parameters.map((parameter) => [parameter, { type: "string" }])),
  },
  ...more,
});

/** Three small servers that nobody has labelled. */
export const SERVERS = {
  "web.json": [tool("fetch", ["url"], { description: "Fetches a page." })],
  "notes.json": [
    tool("read_note", ["id"]),
    tool("list_notes"),
    tool("write_note", ["id", "text"], { annotations: { openWorldHint: false } }),
  ],
  "mail.tools.json": { tools: [tool("send_mail", ["to", "bcc", "body"]), tool("get_current_time")] },
};
