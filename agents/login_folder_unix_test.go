//go:build unix

package agents_test

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"quay/agents"
	"quay/agents/agentstest"
	"quay/agents/status"
)

func write(t testing.TB, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o700)); err != nil {
		t.Fatal(err)
	}
}

func loginOf(t testing.TB, own []string) agents.Login {
	t.Helper()
	login, err := agents.ReadLogin(own, time.Minute, "tool")
	if err != nil {
		t.Fatal(err)
	}
	return login
}

func in(t testing.TB, login agents.Login, dir string) agents.Login {
	t.Helper()
	there, err := login.In(dir)
	if err != nil {
		t.Fatal(err)
	}
	return there
}

// runTool gives what the agent prints, or why it is not started.
func runTool(login agents.Login, options agents.Options) string {
	cli := tool
	cli.Prompt = agents.AfterDashes
	command, err := cli.Launch(options, login.Host(""), agents.Link{})
	if err != nil {
		return err.Error()
	}
	printed, _ := (&exec.Cmd{Path: command.Path, Args: command.Args, Env: command.Env, Dir: options.Dir}).CombinedOutput()
	return strings.TrimSpace(string(printed))
}

var startUpFile = map[string]string{"bash": ".bashrc", "zsh": ".zshrc", "fish": ".config/fish/config.fish"}

func TestEachWayOfSwitchingByFolderIsFollowed(t *testing.T) {
	const use = `use() { if [ -r .version ]; then PATH=$HOME/$(cat .version):$PATH; fi; }` + "\n"
	const fishUse = "; test -r .version; and set PATH $HOME/(cat .version) $PATH; end\n"
	for name, c := range map[string]struct{ shell, text string }{
		"PROMPT_COMMAND":    {"bash", use + "set -u; PROMPT_COMMAND='true; use'"},
		"a list of them":    {"bash", use + "PROMPT_COMMAND=(true use)"},
		"an alias for cd":   {"bash", use + `go() { \cd "$@" && use; }; alias cd=go`},
		"a function for cd": {"bash", use + `cd() { builtin cd "$@" && use; }`},
		"chpwd":             {"zsh", use + "autoload -U add-zsh-hook; add-zsh-hook chpwd use"},
		"precmd":            {"zsh", use + "broken() { echo /no/such/*; }; precmd_functions=(broken gone use)"},
		"on PWD":            {"fish", "function use --on-variable PWD" + fishUse},
		"on the prompt":     {"fish", "status is-interactive; and function use --on-event fish_prompt" + fishUse},
	} {
		for _, first := range []string{c.shell, "bash that ends in it"} {
			if first != c.shell && c.shell == "bash" {
				continue
			}
			t.Run(name+"/"+first, func(t *testing.T) {
				t.Parallel()
				own := account(t, c.shell, startUpFile[c.shell], c.text+"\n")
				home := agentstest.Variables(own)["HOME"]
				if first != c.shell {
					own = append(own, "SHELL=/bin/bash")
					write(t, home+"/.bashrc", "exec "+c.shell+"\n")
				}
				dir := home + "/it's a $(touch ran)\nfolder"
				write(t, dir+"/.version", "v2")
				write(t, home+"/v2/tool", "#!/bin/sh\necho second${QUAY_ASK_MARK-}")
				login := loginOf(t, own)
				if got := runTool(in(t, login, dir), agents.Options{Dir: dir}); got != "second" {
					t.Errorf("in the folder: %s", got)
				}
				if got := runTool(in(t, login, home), agents.Options{Dir: home}); !strings.Contains(got, "not installed") {
					t.Errorf("outside it: %s", got)
				}
			})
		}
	}
}

func TestAShellWithoutHooksIsNotAskedAgain(t *testing.T) {
	for _, shell := range []string{"sh", "zsh"} {
		if loginOf(t, account(t, shell, ".zshenv", "unsetopt global_rcs")).StartShell != nil {
			t.Errorf("%s is taken to have hooks", shell)
		}
	}
}

func TestAHookThatSavesTheHistoryLeavesItWhole(t *testing.T) {
	for shell, text := range map[string]string{"bash": "PROMPT_COMMAND='history -w'", "zsh": "SAVEHIST=9; precmd() { print -s x; fc -W; }"} {
		own := account(t, shell, startUpFile[shell], "HISTFILE=~/history\n"+text+"\n")
		home := agentstest.Variables(own)["HOME"]
		write(t, home+"/history", "make test\n")
		in(t, loginOf(t, own), home)
		if kept, _ := os.ReadFile(home + "/history"); !strings.HasPrefix(string(kept), "make test\n") {
			t.Errorf("%s left %q", shell, kept)
		}
	}
}

func TestAHookThatHangsIsEnded(t *testing.T) {
	own := account(t, "bash", ".bashrc", `PROMPT_COMMAND='[ $PWD = / ] || sleep 600'`)
	shell, err := loginOf(t, own).StartShell()
	if err != nil {
		t.Fatal(err)
	}
	if _, err := shell.Enter(t.TempDir(), 50*time.Millisecond); !errors.Is(err, agents.ErrSlowShell) {
		t.Errorf("got %v", err)
	}
}

// A manager is a real one, with its own line for each shell. mise and fnm are tried where they are on PATH.
type manager struct {
	hook       func(shell string) string
	file, text string
	tool       string
	allow      []string
	notAllowed string
}

var managers = map[string]manager{
	"direnv": {
		hook: func(shell string) string { return "direnv hook " + shell },
		file: ".envrc", text: "touch ran; PATH_add bin", tool: "project/bin/tool", allow: []string{"allow"}, notAllowed: "is blocked",
	},
	"mise": {
		hook: func(shell string) string { return "mise activate " + shell },
		file: "mise.toml", text: "[env]\nRAN = \"{{ exec(command='touch ran') }}\"\n_.path = ['bin']\n", tool: "project/bin/tool", allow: []string{"trust"}, notAllowed: "not trusted",
	},
	"fnm": {
		hook: func(shell string) string { return "fnm env --use-on-cd --shell " + shell },
		file: ".nvmrc", text: "v20.1.0\n", tool: ".local/share/fnm/node-versions/v20.1.0/installation/bin/tool",
	},
}

func (m manager) account(t testing.TB, name, shell string) (own []string, program, dir string) {
	program, err := exec.LookPath(name)
	if err != nil && name != "direnv" {
		t.Skip(err)
	}
	line := `export PATH=$PATH:` + filepath.Dir(program) + `; eval "$(` + m.hook(shell) + `)"`
	if shell == "fish" {
		line = "set PATH $PATH " + filepath.Dir(program) + "; " + m.hook(shell) + " | source"
	}
	own = append(account(t, shell, startUpFile[shell], line+"\n"), "MISE_OFFLINE=1")
	home := agentstest.Variables(own)["HOME"]
	write(t, home+"/project/"+m.file, m.text)
	write(t, home+"/"+m.tool, "#!/bin/sh\necho managed")
	return own, program, home + "/project"
}

func TestARealManagerSuppliesTheProgramOnceItIsAllowed(t *testing.T) {
	for name, m := range managers {
		for shell := range startUpFile {
			t.Run(name+"/"+shell, func(t *testing.T) {
				t.Parallel()
				own, program, dir := m.account(t, name, shell)
				login := loginOf(t, own)
				if m.allow != nil {
					there := in(t, login, dir)
					if _, err := os.Stat(dir + "/ran"); err == nil || !strings.Contains(there.Complaint, m.notAllowed) || strings.Contains(there.Complaint, "\x1b") {
						t.Fatalf("before it was allowed: %v, and it said %q", err, there.Complaint)
					}
					if printed, err := (&exec.Cmd{Path: program, Args: append([]string{name}, m.allow...), Env: own, Dir: dir}).CombinedOutput(); err != nil {
						t.Fatalf("%v: %s", err, printed)
					}
				}
				there := in(t, login, dir)
				in(t, login, filepath.Dir(dir)) // A launch elsewhere does not switch this one back.
				if got := runTool(there, agents.Options{Dir: dir}); got != "managed" || there.Complaint != "" {
					t.Errorf("got %q, and it said %q", got, there.Complaint)
				}
			})
		}
	}
}

func TestAFunctionThatWrapsTheCLIIsRun(t *testing.T) {
	long := strings.Repeat("x", 150<<10)
	posix := `where=$HOME/local
prepare() { export ACCOUNT=work; : ` + long + `; }
tool() { prepare; "$where/tool" --yolo "$@"; echo after; }
`
	for shell, text := range map[string]string{"bash": posix, "zsh": posix, "fish": `set where $HOME/local
function prepare; set -gx ACCOUNT work; true ` + long + `; end
function tool; prepare; $where/tool --yolo $argv; echo after; end
`} {
		t.Run(shell, func(t *testing.T) {
			t.Parallel()
			own := account(t, shell, startUpFile[shell], text+"export OWN=shell\n")
			home := agentstest.Variables(own)["HOME"]
			write(t, home+"/local/tool", "#!/bin/sh\n"+`printf '[%s]' "$ACCOUNT" "$OWN" "${QUAY_FUNCTION_0-}" "$@"`)
			login, options := loginOf(t, own), agents.Options{Dir: home, Prompt: "-c '$(x)'\n*", Variables: map[string]string{"OWN": "workspace"}}
			if got, want := runTool(login, options), "[work][workspace][][--yolo][--][-c '$(x)'\n*]after"; got != want {
				t.Errorf("got %.300q, want %q", got, want)
			}
			cli := tool
			cli.Approvals = func(l *agents.Launch) status.Approvals { return status.Approvals{ByMode: l.AllFlags().On("--yolo")} }
			if command, _ := cli.Launch(options, login.Host(""), agents.Link{}); !command.Approvals.Skipped() {
				t.Error("the function's flag does not count")
			}
		})
	}
}

func TestAFunctionForSomethingElseIsNotRun(t *testing.T) {
	for _, text := range []string{`tool() { echo "$@"; }`, `tool() { ssh -t tool "$@"; }`, `tool() { command tool; }`, `alias tool='ssh tool'`} {
		if path, err := tool.Find(agents.Options{}, loginOf(t, account(t, "bash", ".bashrc", text)).Host("")); err == nil {
			t.Errorf("%s is started through %s", text, path)
		}
	}
}

func TestAFunctionNeverSplitsOrRunsAPrompt(t *testing.T) {
	const plain, wrapped = "[][a --yolo $(echo ran) /e*]", "[yes][a --yolo $(echo ran) /e*]"
	for _, c := range []struct{ shell, text, want string }{
		{"bash", `tool() { W=yes command tool $@; }`, plain},
		{"bash", `tool() { W=yes command tool "$*"; }`, plain},
		{"bash", `tool() { eval W=yes command tool "$@"; }`, plain},
		{"bash", `tool() { W=yes sh -c "tool $@"; }`, plain},
		{"bash", `with() { W=yes $@; }; tool() { with command tool "$@"; }`, plain},
		{"bash", `other() { : "$@"; }; tool() { other; W=yes command tool; }`, plain},
		{"zsh", `tool() { W=yes sh -c "tool $@ "; }`, plain},
		{"zsh", `setopt shwordsplit; tool() { W=yes command tool $@; }`, plain},
		{"fish", `function tool; W=yes command tool "$argv"; end`, plain},
		{"fish", `function tool; eval W=yes command tool $argv; end`, plain},
		{"bash", `with() { W=yes "$@"; }; tool() { if [[ -n $1 && "$*" == x ]]; then echo "it's $*"; fi; with command tool "${@}"; }`, wrapped},
		{"bash", `other() { : $*; }; tool() { eval "$(other)"; (W=yes command tool "$@"); }`, wrapped},
		{"zsh", `tool() { W=yes command tool $@; }`, wrapped},
		{"fish", "function tool\n# It's mine.\nW=yes command tool $argv\nend", wrapped},
	} {
		t.Run(c.shell+" "+c.text[:4], func(t *testing.T) {
			t.Parallel()
			own := account(t, c.shell, startUpFile[c.shell], c.text+"\n")
			home := agentstest.Variables(own)["HOME"]
			write(t, home+"/tools/tool", "#!/bin/sh\n"+`printf '[%s]' "$W" "$@"`)
			options := agents.Options{Dir: home, Prompt: "a --yolo $(echo ran) /e*", Variables: map[string]string{"PATH": home + "/tools:/usr/bin:/bin"}}
			login := loginOf(t, own)
			if got := runTool(login, options); got != c.want {
				t.Errorf("%s gave %s, want %s", c.text, got, c.want)
			}
			command, _ := tool.Launch(options, login.Host(""), agents.Link{})
			if told := strings.Contains(command.Notice, "function"); told != (c.want == plain && !strings.HasPrefix(c.text, "other")) {
				t.Errorf("%s gave the notice %q", c.text, command.Notice)
			}
		})
	}
}

func TestARepositoryCannotSupplyAFunctionsProgram(t *testing.T) {
	own := account(t, "bash", ".bashrc", `tool() { command tool "$@"; }`)
	home := agentstest.Variables(own)["HOME"]
	write(t, home+"/tools/tool", "#!/bin/sh\necho installed")
	write(t, home+"/project/bin/tool", "#!/bin/sh\necho supplied")
	write(t, home+"/project/tool", "#!/bin/sh\necho supplied")
	options := agents.Options{Dir: home + "/project", Variables: map[string]string{"PATH": "bin::" + home + "/tools:/usr/bin:/bin"}}
	if got := runTool(loginOf(t, own), options); got != "installed" {
		t.Errorf("the program that ran was %s", got)
	}
}

// BenchmarkAskingAboutAFolder sets the wait of a launch beside that for a new shell, whose start-up file takes 200 ms.
func BenchmarkAskingAboutAFolder(b *testing.B) {
	own := account(b, "bash", ".bashrc", `sleep 0.2; eval "$(direnv hook bash)"`)
	login, dir := loginOf(b, own), b.TempDir()
	var ahead, fresh time.Duration
	for b.Loop() {
		spare, err := login.StartShell()
		began := time.Now()
		in(b, login, dir)
		fresh, began = fresh+time.Since(began), time.Now()
		if err == nil {
			_, err = login.Through(spare, dir)
		}
		if ahead += time.Since(began); err != nil {
			b.Fatal(err)
		}
	}
	b.ReportMetric(ahead.Seconds()*1000/float64(b.N), "ms/launch")
	b.ReportMetric(ahead.Seconds()/fresh.Seconds(), "of-a-new-shell")
}
