version: "2"

run:
  build-tags: [novulkan]
  allow-parallel-runners: true

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck, unused
  enable:
    - bidichk
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocritic
    - intrange
    - makezero
    - misspell
    - nilnesserr
    - nolintlint
    - reassign
    - unconvert
    - usestdlibvars
    - wastedassign

  exclusions:
    presets: [std-error-handling] # Close, Flush, Remove and printing
    rules:
      - path: _test\.go
        linters: [errcheck]

  settings:
    nolintlint:
      require-explanation: true
      require-specific: true
    misspell:
      ignore-rules: [mosquitto, ect] # a program, and the end of a word in a pattern
    gocritic:
      disabled-checks: [ifElseChain, singleCaseSwitch]
    staticcheck:
      # ST1005 wants errors as lower-case fragments; Quay's are sentences for people and agents.
      checks: [all, -ST1005, -ST1000, -QF1001, -QF1008]

    # The import table of docs/contributing/architecture.md. In lax mode the longest matching
    # prefix decides, so each rule denies the module and allows its part of it.
    depguard:
      rules:
        term:
          list-mode: lax
          files: ["${base-path}/term/**"]
          deny: [{pkg: quay/, desc: term imports nothing of Quay's}]
          allow: [quay/term, quay/assets]
        agents:
          list-mode: lax
          files: ["${base-path}/agents/**"]
          deny: [{pkg: quay/, desc: agents imports nothing of Quay's}]
          allow: [quay/agents, quay/assets]
        memory:
          list-mode: lax
          files: ["${base-path}/memory/**"]
          deny: [{pkg: quay/, desc: memory imports only term/exactjson}]
          allow: [quay/memory, quay/assets, quay/term/exactjson$]
        assets:
          list-mode: lax
          files: ["${base-path}/assets/**"]
          deny: [{pkg: quay/, desc: assets imports nothing of Quay's}]
          allow: [quay/assets]
        panels:
          list-mode: lax
          files: ["${base-path}/panels/**", "!${base-path}/panels/panelstest/**"]
          deny: [{pkg: quay/, desc: "panels imports only agents, memory and term"}]
          allow: [quay/panels, quay/agents, quay/memory, quay/term, quay/assets]
        features:
          list-mode: lax
          files: ["${base-path}/panels/*/**", "!$test", "!${base-path}/panels/panelstest/**"]
          deny: [{pkg: quay/panels$, desc: a feature sees the workspace through panels/feature}]
        bridge:
          list-mode: lax
          files: ["${base-path}/bridge/**"]
          deny: [{pkg: quay/, desc: bridge imports only panels and what it exposes}]
          allow: [quay/bridge, quay/panels, quay/agents, quay/memory, quay/term, quay/assets]
        ui:
          list-mode: lax
          # The test of a host's project needs a link to stand behind the window.
          files: ["${base-path}/ui/**", "!${base-path}/ui/hosts_test.go"]
          deny: [{pkg: quay/, desc: ui imports only panels and what it exposes}]
          allow: [quay/ui, quay/panels, quay/agents, quay/memory, quay/term, quay/assets]
        # Of panels, these two allow single packages by exact name ($), so a new one is denied until it is
        # listed. List only a package that holds plain data, pure functions or a panel's surface.
        bridge-api:
          list-mode: lax
          files: ["${base-path}/bridge/**", "!$test", "!${base-path}/bridge/remote/**"]
          deny: [{pkg: quay/panels, desc: bridge sees the workspace through panels/api}]
          allow:
            - quay/panels/api$
            - quay/panels/browser$
            - quay/panels/browser/playwright$
            - quay/panels/identity$
            - quay/panels/orders$
            - quay/panels/settings$
        # Hosts also joins its projects to the local view and feed, and carries every type of the API.
        remote-api:
          list-mode: lax
          files: ["${base-path}/bridge/remote/*.go", "!$test"]
          deny: [{pkg: quay/panels, desc: bridge sees the workspace through panels/api}]
          allow:
            - quay/panels/agentfiles$
            - quay/panels/api$
            - quay/panels/attention$
            - quay/panels/browser$
            - quay/panels/browser/playwright$
            - quay/panels/feed$
            - quay/panels/paths$
            - quay/panels/settings$
            - quay/panels/store$
            - quay/panels/view$
        ui-api:
          list-mode: lax
          files: ["${base-path}/ui/**", "!$test", "!${base-path}/ui/uitest/**"]
          deny: [{pkg: quay/panels, desc: ui sees the workspace through panels/api}]
          allow:
            - quay/panels/api$
            - quay/panels/browser$
            - quay/panels/clickguard$
            - quay/panels/git$
            - quay/panels/git/diff$
            - quay/panels/identity$
            - quay/panels/layout$
            - quay/panels/links$
            - quay/panels/orders$
            - quay/panels/paths$
            - quay/panels/settings$
        window:
          list-mode: lax
          files: ["${base-path}/cmd/**", "!$test", "!${base-path}/cmd/quay/instance/display.go"]
          deny: [{pkg: quay/ui, desc: "one file imports ui, so that the tag nowindow can leave it out"}]
        gio:
          list-mode: lax
          files: [$all, "!${base-path}/ui/**"]
          deny: [{pkg: gioui.org, desc: everything Gio is in ui}]
        vt10x:
          list-mode: lax
          files: [$all, "!${base-path}/term/grid/store.go"]
          deny: [{pkg: github.com/hinshun/vt10x, desc: one file imports vt10x}]
        xpty:
          list-mode: lax
          files: [$all, "!${base-path}/term/pty/*.go"]
          deny: [{pkg: github.com/charmbracelet/x/xpty, desc: only package term/pty opens terminals}]
