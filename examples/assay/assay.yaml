# For `assay mcp wrap --label files`.
version: "2.0"
name: project-files

tool_classes:
  upload_file: ["sink:network"]

tools:
  allow: ["*_file"]
  deny_classes: ["sink:network"]
  approval_required: [write_file]

enforcement:
  unconstrained_tools: deny

limits:
  max_tool_calls_total: 4

schemas:
  $defs:
    project_path:
      type: string
      pattern: ^/project/
      not: { pattern: \.\. }
  read_file:
    type: object
    required: [path]
    properties:
      path: { $ref: "#/$defs/project_path" }
  write_file:
    type: object
    required: [path]
    properties:
      path: { $ref: "#/$defs/project_path" }

tool_pins:
  read_file:
    server_id: files
    tool_name: read_file
    schema_hash: 923b083c9bcab2e3d3e07c7d9b4401688ad9f3d5e2c2f0c48fcd43052bdcb71b
    meta_hash: 1434146a172f0799cc1abaab48e437ac798542e30b155a338b9d133e2f7fca62
