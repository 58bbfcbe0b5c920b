# A few tools in the manner of GitHub's MCP server. Any saved tools/list answer works in place of this file.
tools:
  - name: issue_read
    description: Returns one issue with its comments.
    inputSchema:
      type: object
      properties:
        owner: { type: string }
        repo: { type: string }
        issue_number: { type: integer }
      required: [owner, repo, issue_number]
    annotations: { readOnlyHint: true, openWorldHint: true }

  - name: get_file_contents
    description: Returns the text of one file on the default branch.
    inputSchema:
      type: object
      properties:
        owner: { type: string }
        repo: { type: string }
        path: { type: string }
      required: [owner, repo, path]
    annotations: { readOnlyHint: true, openWorldHint: true }

  - name: list_releases
    description: Returns a repository's releases, newest first. Callers with push access also get the drafts.
    inputSchema:
      type: object
      properties:
        owner: { type: string }
        repo: { type: string }
        fields:
          description: Return only these members of each release.
          type: array
          items: { type: string }
      required: [owner, repo]
    annotations: { readOnlyHint: true, openWorldHint: true }

  - name: add_issue_comment
    description: Posts a comment under an issue.
    inputSchema:
      type: object
      properties:
        owner: { type: string }
        repo: { type: string }
        issue_number: { type: integer }
        body: { type: string }
      required: [owner, repo, issue_number, body]
    annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: true }

  - name: create_pull_request
    description: Proposes to merge one branch into another.
    inputSchema:
      type: object
      properties:
        owner: { type: string }
        repo: { type: string }
        title: { type: string }
        head: { type: string }
        base: { type: string }
        body: { type: string }
      required: [owner, repo, title, head, base]
    annotations: { readOnlyHint: false, destructiveHint: false, openWorldHint: true }
