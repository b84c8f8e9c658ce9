package rig

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

// RealKinds are the kinds of agent whose real CLI is tested in every way. OpenCode2 is pinned too.
var RealKinds = []string{"claude", "codex", "opencode", "gemini", "pi", "copilot", "grok"}

// OpenCode2 names that version where a kind is asked for. It is installed as opencode.
const OpenCode2 = "opencode2"

// A Set is one choice of versions, as .ci/agents/install takes it.
type Set string

// The sets. Only `make test-agents` needs any but Pinned.
const (
	Old    Set = "old"
	Pinned Set = "pinned"
	Newest Set = "newest"
)

// installedSets gives the folder of each set's commands, installed if need be.
var installedSets = map[Set]func() (string, error){Old: installSet(Old), Pinned: installSet(Pinned), Newest: installSet(Newest)}

func installSet(set Set) func() (string, error) {
	return sync.OnceValues(func() (string, error) {
		cmd := exec.Command(filepath.Join(repository(), ".ci", "agents", "install"), string(set))
		cmd.Stderr = os.Stderr
		out, err := cmd.Output()
		if err != nil || len(out) == 0 {
			return "", errors.Join(fmt.Errorf("the %s agent CLIs are not installed; run make setup", set), err)
		}
		return strings.TrimSpace(string(out)), nil
	})
}

// RealFrom puts one set's CLIs of these kinds on PATH.
func (q *Quay) RealFrom(set Set, kinds ...string) *Quay {
	q.t.Helper()
	for _, kind := range kinds {
		q.check(q.installFrom(set, kind))
	}
	return q
}

// A recipe takes a CLI straight to its input box, talking to the mock model with a made-up
// key. $URL and $PROJECT are filled in.
type recipe struct {
	env   []string
	files map[string]string
}

var recipes = map[string]recipe{
	"claude": {
		env: []string{"ANTHROPIC_BASE_URL=$URL", "ANTHROPIC_API_KEY=made-up-key", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1"},
		files: map[string]string{
			".claude.json": `{"hasCompletedOnboarding":true,"hasSeenAutoDefaultNudge":true,"theme":"dark","customApiKeyResponses":{"approved":["made-up-key"]},
				"projects":{"$PROJECT":{"hasTrustDialogAccepted":true}}}`,
			// A fresh home would start in auto mode, whose classifier the mock cannot play.
			".claude/settings.json": `{"permissions":{"defaultMode":"default"},"skipDangerousModePermissionPrompt":true}`,
		},
	},
	"codex": {
		env: []string{"MOCK_API_KEY=made-up-key"},
		files: map[string]string{".codex/config.toml": `model = "mock-model"
model_provider = "mock"
check_for_update_on_startup = false
[analytics]
enabled = false
[model_providers.mock]
name = "mock"
base_url = "$URL/v1"
env_key = "MOCK_API_KEY"
wire_api = "responses"
[projects."$PROJECT"]
trust_level = "trusted"
`},
	},
	"opencode": {
		env: []string{"OPENCODE_DISABLE_AUTOUPDATE=1", "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_LSP_DOWNLOAD=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1"},
		files: map[string]string{".config/opencode/opencode.json": `{"autoupdate":false,"share":"disabled","model":"mock/m","permission":{"bash":"ask"},
			"provider":{"mock":{"npm":"@ai-sdk/openai-compatible","options":{"baseURL":"$URL/v1","apiKey":"made-up-key"},"models":{"m":{"name":"Mock"}}}}}`},
	},
	"gemini": {
		env: []string{"GEMINI_API_KEY=made-up-key", "GOOGLE_GEMINI_BASE_URL=$URL", "GEMINI_MODEL=gemini-2.5-flash"},
		files: map[string]string{".gemini/trustedFolders.json": `{"$PROJECT":"TRUST_FOLDER"}`, ".gemini/settings.json": `{"security":{"auth":{"selectedType":"gemini-api-key"}},
			"general":{"enableAutoUpdate":false,"enableAutoUpdateNotification":false},"privacy":{"usageStatisticsEnabled":false}}`},
	},
	"pi": {
		env: []string{"PI_OFFLINE=1"},
		files: map[string]string{
			".pi/agent/models.json":   `{"providers":{"mock":{"baseUrl":"$URL/v1","api":"openai-completions","apiKey":"made-up-key","models":[{"id":"m"}]}}}`,
			".pi/agent/settings.json": `{"defaultProvider":"mock","defaultModel":"m"}`,
		},
	},
	"grok": {
		env: []string{"XAI_API_KEY=made-up-key"},
		files: map[string]string{".grok/config.toml": `[cli]
auto_update = false
[models]
default = "mock"
[model.mock]
name = "Mock"
model = "m"
base_url = "$URL/v1"
api_key = "made-up-key"
context_window = 100000
`},
	},
	"copilot": {
		env:   []string{"COPILOT_OFFLINE=true", "COPILOT_PROVIDER_BASE_URL=$URL/v1", "COPILOT_PROVIDER_API_KEY=made-up-key", "COPILOT_MODEL=m", "COPILOT_AUTO_UPDATE=false"},
		files: map[string]string{".copilot/config.json": `{"trustedFolders":["$PROJECT"]}`},
	},
}

// InstallReal puts the pinned CLI of a kind on PATH, set up to use the mock model.
// QUAY_TEST_SET chooses another set.
func (h *Home) InstallReal(kind string) error {
	return h.installFrom(cmp.Or(Set(os.Getenv("QUAY_TEST_SET")), Pinned), kind)
}

func (h *Home) installFrom(set Set, name string) error {
	kind := strings.Replace(name, OpenCode2, "opencode", 1)
	recipe, ok := recipes[kind]
	if !ok {
		return fmt.Errorf("no real %s is pinned; the pinned CLIs are %v", kind, RealKinds)
	}
	if err := h.InstallPinned("node"); err != nil {
		return err
	}
	if installedSets[set] == nil {
		return fmt.Errorf("there is no set called %q", set)
	}
	commands, err := installedSets[set]()
	if err != nil {
		return err
	}
	if _, err := os.Stat(filepath.Join(commands, name)); err != nil {
		return fmt.Errorf("the %s set has no %s", set, name)
	}
	fill := strings.NewReplacer("$URL", h.modelURL+"/"+kind, "$PROJECT", h.Project)
	for path, text := range recipe.files {
		if err := h.Write(path, fill.Replace(text)); err != nil {
			return err
		}
	}
	// Whatever a CLI would fetch for itself goes to the mock, which refuses it. Nothing is exempt, as
	// on a machine behind a proxy, so it is for Quay to keep its own calls away from there.
	env := []string{"HTTPS_PROXY=" + h.modelURL, "HTTP_PROXY=" + h.modelURL}
	for _, variable := range recipe.env {
		env = append(env, fill.Replace(variable))
	}
	program := filepath.Join(commands, name)
	if name != kind { // Its process must have the name that it has for a user.
		if program, err = filepath.EvalSymlinks(program); err != nil {
			return err
		}
	}
	return h.installCommand(kind, env, program)
}

// InstallPinned puts a pinned tool that needs no set-up on PATH: node or conformance.
func (h *Home) InstallPinned(name string) error {
	pinned, err := installedSets[Pinned]()
	if err != nil {
		return err
	}
	if err := os.Symlink(filepath.Join(pinned, name), filepath.Join(h.Bin, name)); !errors.Is(err, fs.ErrExist) {
		return err
	}
	return nil
}
