# docs/testing.md describes these targets.

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
# Gio draws with OpenGL; leaving Vulkan out spares its headers and its probe at start.
TAGS := novulkan
PKG ?= ./...
PREFIX ?= /usr/local
# What the desktop entry runs. A launcher's PATH may not have PREFIX.
LAUNCH ?= $(if $(filter /%,$(firstword $(PREFIX))),,$(CURDIR)/)$(PREFIX)/bin/quay

# Shared by every checkout; each entry's name holds its version.
TOOLS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/quay-dev
LINT_VERSION := v2.15.0
LINT := $(TOOLS)/golangci-lint-$(LINT_VERSION)/golangci-lint

# Debian names, in the form that .ci/packages takes.
BUILD_PACKAGES := gcc=gcc libc6-dev pkg-config=pkg-config libegl-dev libgles-dev libffi-dev \
	libwayland-dev libx11-dev libx11-xcb-dev libxcursor-dev libxfixes-dev libxkbcommon-x11-dev
RUN_PACKAGES := $(BUILD_PACKAGES) git=git libegl-mesa0 libgl1-mesa-dri xclip wl-clipboard \
	fonts-inter fonts-jetbrains-mono fonts-noto-cjk fonts-noto-color-emoji
TEST_PACKAGES := $(RUN_PACKAGES) npm=npm libatomic1 chromium=chromium \
	xvfb openbox weston xdotool x11-utils imagemagick x11-xkb-utils fonts-dejavu-core \
	procps ncurses-term vim htop tmux less zsh fish ibus ibus-hangul dbus-daemon

.PHONY: run build install package test test-agents bench lint setup setup-run setup-build

run: setup-run build
	bin/quay $(ARGS)

build: setup-build
	go build -tags $(TAGS) -ldflags '-X main.version=$(VERSION)' -o bin/quay ./cmd/quay

install: SHARE = $(DESTDIR)$(PREFIX)/share
install: setup-run build
	mkdir -p '$(DESTDIR)$(PREFIX)/bin' '$(SHARE)/applications' '$(SHARE)/icons/hicolor/scalable/apps' '$(SHARE)/doc/quay' \
		'$(SHARE)/bash-completion/completions' '$(SHARE)/zsh/site-functions' '$(SHARE)/fish/vendor_completions.d'
	install -m 755 bin/quay '$(DESTDIR)$(PREFIX)/bin/quay'
	sed 's|^Exec=quay|Exec="$(LAUNCH)"|' assets/quay.desktop >'$(SHARE)/applications/quay.desktop'
	install -m 644 assets/quay.svg '$(SHARE)/icons/hicolor/scalable/apps'
	cp -R README.md docs '$(SHARE)/doc/quay'
	bin/quay completion bash >'$(SHARE)/bash-completion/completions/quay'
	bin/quay completion zsh >'$(SHARE)/zsh/site-functions/_quay'
	bin/quay completion fish >'$(SHARE)/fish/vendor_completions.d/quay.fish'

package:
	@.ci/packages dpkg-dev zip=zip
	.ci/package $(VERSION) $(TAGS)

test: setup
	go test -tags $(TAGS) -race -timeout 30m $(TESTFLAGS) $(PKG)

test-agents: export QUAY_TEST_AGENTS := all
test-agents: test

bench: setup
	go test -tags $(TAGS) -p 1 -timeout 30m -run '^$$' -bench '$(or $(BENCH),.)' $(PKG)

lint: setup-build $(LINT)
	$(LINT) run $(PKG)
	go vet -tags $(TAGS) $(PKG)
	GOOS=windows go build -tags $(TAGS) $(PKG)
	GOOS=windows go vet -tags $(TAGS) $(PKG)

$(LINT):
	GOBIN=$(@D) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

setup:
	@.ci/packages $(TEST_PACKAGES)
	@.ci/agents/install >/dev/null

setup-run:
	@.ci/packages $(RUN_PACKAGES)

setup-build:
	@.ci/packages $(BUILD_PACKAGES)
