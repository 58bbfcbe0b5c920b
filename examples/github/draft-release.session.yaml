labelwright: session/v1
title: A draft release is private, although its repository is public
policy: github.policy.yaml

readers:
  repo:acme/site: public
  repo:acme/site#push: [ana, bo]

steps:
  - call: mcp://github/list_releases
    arguments: { owner: acme, repo: site }
    result:
      content:
        - type: text
          text: |
            [{"tag_name": "v2.0", "draft": true, "body": "Closes the login bypass"},
             {"tag_name": "v1.9", "draft": false, "body": "Faster search"}]
    expect: allow

  # Allowed, until the policy has the exception for drafts.
  # Then pin it: expect: CONFIDENTIALITY_LEAK
  - call: mcp://github/create_pull_request
    note: The changelog would announce a hole that is still open.
    arguments: { owner: acme, repo: site, title: Update the changelog, head: changelog, base: main }
