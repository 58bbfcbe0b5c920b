labelwright: session/v1
title: Two private sources may go only to those who can read both
policy: github.policy.yaml

readers:
  repo:acme/payroll: [ana, bo]
  repo:acme/legal: [bo, cy]
  repo:acme/board: [bo]

steps:
  - call: mcp://github/get_file_contents
    arguments: { owner: acme, repo: payroll, path: salaries.csv }
    expect: allow

  - call: mcp://github/get_file_contents
    arguments: { owner: acme, repo: legal, path: settlement.md }
    expect: allow

  - call: mcp://github/add_issue_comment
    note: Both repositories are private, and that does not make them the same.
    arguments: { owner: acme, repo: payroll, issue_number: 12, body: The settlement changes these figures. }
    expect: CONFIDENTIALITY_LEAK

  - call: mcp://github/add_issue_comment
    arguments: { owner: acme, repo: board, issue_number: 3, body: The settlement changes the payroll. }
    expect: allow

  - readers:
      repo:acme/legal: unreachable

  - call: mcp://github/add_issue_comment
    note: Readers are looked up for each call, and a failed look-up is not a yes.
    arguments: { owner: acme, repo: board, issue_number: 3, body: One more thing. }
    expect: READERS_UNRESOLVED
