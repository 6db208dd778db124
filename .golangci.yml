version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - forbidigo
    - misspell
    - nilerr
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - wastedassign
  settings:
    misspell:
      ignore-rules: [cancelled, cancelling]
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^connection\.Server\.Do$
          msg: requests reach a server only through package call
        - pattern: ^http\.(DefaultClient|DefaultTransport|Get|Post|Head)$
          msg: outbound requests go through package egress
    # The order of the packages is in docs/architecture.md, to which internal/layers_test.go holds them.
    depguard:
      rules:
        product:
          files: ["**/internal/**", "!$test", "!**/internal/testkit/**"]
          deny:
            - {pkg: github.com/modelcontextprotocol/go-sdk/mcp, desc: it loses unknown fields and large integers; use package wire}
        providers:
          files: ["**/internal/**", "!$test", "!**/internal/model/provider/**"]
          deny:
            - {pkg: github.com/jackfield-mcp/jackfield/internal/model/provider, desc: its libraries are slow to build; cmd/jackfield hands it in}
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: ^internal/call/, linters: [forbidigo], text: connection\.Server\.Do|Server\.Do}
      - {path: _test\.go$|^(bench|e2e|internal/testkit)/, linters: [forbidigo, bodyclose]}
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/jackfield-mcp/jackfield]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
