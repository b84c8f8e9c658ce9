# docs/contributing/testing.md describes these targets.

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
# Gio draws with OpenGL; leaving Vulkan out spares its headers and its probe at start.
TAGS := novulkan
PKG ?= ./...
# Without dpkg there can be no .deb.
FORMATS ?= tar $(if $(shell command -v dpkg),deb) zip

# Shared by every checkout; each entry's name holds its version.
TOOLS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/quay-dev
LINT_VERSION := v2.15.0
ACTIONLINT_VERSION := v1.7.12
ACTIONLINT := $(TOOLS)/actionlint-$(ACTIONLINT_VERSION)/actionlint
LINT := $(TOOLS)/golangci-lint-$(LINT_VERSION)/golangci-lint

# Debian names, in the form that .ci/packages takes.
BUILD_PACKAGES := gcc=gcc libc6-dev pkg-config=pkg-config libegl-dev libgles-dev libffi-dev \
	libwayland-dev libx11-dev libx11-xcb-dev libxcursor-dev libxfixes-dev libxkbcommon-x11-dev
RUN_PACKAGES := $(BUILD_PACKAGES) git=git libegl-mesa0 libgl1-mesa-dri
OPTIONAL_PACKAGES := xclip wl-clipboard fonts-inter fonts-jetbrains-mono fonts-noto-cjk fonts-noto-color-emoji
WINDOW_PACKAGES := xvfb openbox xdotool x11-utils imagemagick
PORTABLE_PACKAGES := $(RUN_PACKAGES) $(OPTIONAL_PACKAGES) fonts-dejavu-core x11-xkb-utils dbus-daemon \
	openssh-client procps curl=curl gh=gh git-crypt git-lfs sqlite3 tcsh zsh fish direnv
TEST_PACKAGES := $(PORTABLE_PACKAGES) $(WINDOW_PACKAGES) npm=npm libatomic1 chromium=chromium \
	weston sway python3-gi gir1.2-gtk-3.0 bash-completion openssh-server util-linux iproute2 ibus ibus-hangul

.PHONY: run demo pictures program build install uninstall package app test test-agents test-portable test-package test-windows bench lint setup setup-run setup-build

run: setup-run program
	bin/quay $(ARGS)

# The practice project and the mock model of docs/getting-started.md. The first folder of PATH is the throwaway home's own.
DEMO := cmd/quay/e2e/tour/testdata/demo
demo: setup-run program
	@.ci/packages npm=npm libatomic1
	XAUTHORITY="$${XAUTHORITY:-$$HOME/.Xauthority}" go run -tags $(TAGS) ./cmd/quay/e2e/rig/byhand -script $(DEMO)/model.json \
		sh -ec '. "$$0/$(DEMO)/project.sh"; ln -s "$$0/bin/quay" "$${PATH%%:*}"; exec "$$0/bin/quay"' "$$PWD"

# The builds for hosts take minutes, so Quay runs bin/hosts/make for one when it first needs it.
program: setup-build
	go build -tags $(TAGS) -ldflags '-X main.version=$(VERSION)' -o bin/quay ./cmd/quay
	@mkdir -p bin/hosts && rm -f bin/hosts/*.gz
	@printf '%s\n' '#!/bin/sh' 'cd "$${0%/*}" && exec ../../.ci/host-build . "$$1" -ldflags "-s -X main.version=$(VERSION)"' >bin/hosts/make
	@chmod +x bin/hosts/make

build: program
	bin/hosts/make linux-$$(go env GOARCH)

# PREFIX and DESTDIR reach the script through the environment, whatever characters they hold.
install: setup-run program
	bin/hosts/make linux-amd64
	bin/hosts/make linux-arm64
	.ci/stage bin/quay bin/stage
	bin/stage/install "$$PREFIX"

uninstall:
	.ci/install --remove "$$PREFIX"

package: setup-build
	@.ci/packages dpkg-dev zip=zip
	.ci/package $(VERSION) $(TAGS) $(FORMATS)

app:
	.ci/package $(VERSION) $(TAGS) app

# Without this, every process that has the race detector lingers for a second as it exits.
test: export GORACE := atexit_sleep_ms=0
test: setup
	go test -tags $(TAGS) -race -timeout 60m $(PKG) $(TESTFLAGS)

test-agents: export QUAY_TEST_AGENTS := all
test-agents: test

test-portable: setup-build
	@.ci/packages $(PORTABLE_PACKAGES)
	.ci/portable-tests $(TESTFLAGS)

test-package: setup-run
	@.ci/packages $(WINDOW_PACKAGES) debootstrap lintian desktop-file-utils
	.ci/test-package $(TESTFLAGS)

test-windows:
	.ci/wine test $(TESTFLAGS) $(PKG)

pictures: setup
	QUAY_PICTURES="$$PWD/docs/pictures" go test -tags $(TAGS) -count 1 -run '^TestGettingStarted$$' ./cmd/quay/e2e/tour $(TESTFLAGS)

bench: setup
	go test -tags $(TAGS) -p 1 -timeout 30m -run '^$$' -bench '$(or $(BENCH),.)' $(PKG) $(TESTFLAGS)

lint: setup-build $(LINT) $(ACTIONLINT)
	$(ACTIONLINT) .github/workflows/*.yml
	$(LINT) run $(PKG)
	go vet -tags $(TAGS) $(PKG)
	GOOS=windows go build -tags $(TAGS) $(PKG)
	GOOS=windows go vet -tags $(TAGS) $(PKG)
	.ci/macos $(PKG)
	.ci/nowindow

$(LINT):
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

$(ACTIONLINT):
	GOBIN=$(@D) go install github.com/rhysd/actionlint/cmd/actionlint@$(ACTIONLINT_VERSION)

setup:
	@.ci/packages $(TEST_PACKAGES)
	@.ci/agents/install >/dev/null

setup-run:
	@.ci/packages $(RUN_PACKAGES)
	@.ci/packages $(OPTIONAL_PACKAGES) || echo "Going on: Quay runs without those."

setup-build:
	@.ci/packages $(BUILD_PACKAGES)
