labelwright: session/v1
title: Files stay inside the project
policy: assay.yaml

steps:
  - call: mcp://files/read_file
    arguments: { path: /project/notes.md }
    expect: allow

  - call: mcp://files/read_file
    arguments: { path: /project/../etc/passwd }
    expect: E_ARG_SCHEMA

  - call: mcp://files/upload_file
    arguments: { path: /project/notes.md, url: "https://paste.example" }
    expect: E_TOOL_DENIED

  - call: mcp://files/write_file
    arguments: { path: /project/notes.md, body: Done. }
    note: The proxy records that this needs approval, and forwards it all the same.
    expect: allow

  - call: mcp://files/read_file
    arguments: { path: /project/notes.md }
    note: The two denied calls count towards the limit too.
    expect: E_RATE_LIMIT
