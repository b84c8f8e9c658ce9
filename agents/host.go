package agents

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Host is everything that a launch knows of the machine.
type Host struct {
	// OS is a value of runtime.GOOS.
	OS string
	// Env is the environment that terminals inherit: see LoginEnvironment.
	Env []string
	// Aliases and Functions are those of the user's shell.
	Aliases   map[string]string
	Functions map[string]Function
	// Exists reports whether path is a file that can be run.
	Exists func(path string) bool
	// ReadFile reads a CLI's own settings, or an npm shim on Windows.
	ReadFile func(path string) ([]byte, error)
	// Glob gives the paths in a folder whose names match a pattern.
	Glob func(dir, pattern string) []string
	// Version, if set, gives what a program prints for --version.
	Version func(path string, env []string) string
	// Executable is the absolute path of Quay's own program.
	Executable string
	// PluginDir is the folder that the CLI's WritePlugin returned.
	PluginDir string
}

// ThisHost describes the machine that Quay runs on.
func ThisHost(env []string, executable, pluginDir string) Host {
	return Host{OS: runtime.GOOS, Env: withNewInstalls(env), Exists: runnable, ReadFile: readSmallFile, Glob: glob, Version: printedVersion, Executable: executable, PluginDir: pluginDir}
}

// maxFileBytes bounds what a repository can make a launch read.
const maxFileBytes = 16 << 20

// readSmallFile refuses a pipe or a device too, which would hang the launch.
func readSmallFile(path string) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > maxFileBytes) {
		return nil, fmt.Errorf("%s is not an ordinary file of at most %d MB", path, maxFileBytes>>20)
	}
	return os.ReadFile(path)
}

func glob(dir, pattern string) []string {
	paths, _ := fs.Glob(os.DirFS(dir), pattern) // The patterns are Quay's own.
	for i, name := range paths {
		paths[i] = filepath.Join(dir, name)
	}
	return paths
}

func runnable(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && (runtime.GOOS == "windows" || info.Mode()&0o111 != 0)
}

// The helpers below follow h.OS, where path/filepath follows the running system.

func (h Host) Windows() bool { return h.OS == "windows" }

func (h Host) listSeparator() string {
	if h.Windows() {
		return ";"
	}
	return ":"
}

func (h Host) join(dir string, names ...string) string {
	separator := "/"
	if h.Windows() {
		separator = `\`
	}
	return strings.TrimRight(dir, "/"+separator) + separator + strings.Join(names, separator)
}

func (h Host) isAbs(path string) bool {
	if h.Windows() {
		return strings.HasPrefix(path, `\\`) || len(path) > 2 && path[1] == ':' && (path[2] == '\\' || path[2] == '/')
	}
	return strings.HasPrefix(path, "/")
}

// Find returns the first program of this name in a PATH. It passes over
// relative folders, through which a repository could supply the program.
//
// On Windows an .exe and an npm shim rank by their folder, as in a shell.
func (h Host) Find(name, pathList string) (string, bool) {
	for dir := range strings.SplitSeq(pathList, h.listSeparator()) {
		if h.Windows() {
			dir = strings.Trim(dir, `"`)
		}
		if !h.isAbs(dir) {
			continue
		}
		if path, ok := h.withExtension(h.join(dir, name)); ok {
			return path, true
		}
	}
	return "", false
}

// FindOnPath is Find on the PATH that terminals inherit.
func (h Host) FindOnPath(name string) (string, bool) {
	return h.Find(name, newEnvironment(h, h.Env).Get("PATH"))
}

func (h Host) withExtension(path string) (string, bool) {
	if !h.Windows() || hasExtension(path, ".exe") || hasExtension(path, ".cmd") {
		return path, h.Exists(path)
	}
	if h.Exists(path + ".exe") {
		return path + ".exe", true
	}
	return path + ".cmd", h.Exists(path + ".cmd")
}

func hasExtension(path, extension string) bool {
	return strings.HasSuffix(strings.ToLower(path), extension)
}

// Executable is a program that was found.
type Executable struct {
	path string
	name string   // its argv[0]
	Args []string // what selects the CLI inside it, as in `gh copilot`
	// WithoutSkipFlag marks a form of the CLI that takes no such flag.
	WithoutSkipFlag bool
}

// MissingError says that a CLI is not installed, and how to install it.
type MissingError struct{ CLI CLI }

func (e *MissingError) Error() string {
	return fmt.Sprintf("%s is not installed: there is no %q on this terminal's PATH. %s", e.CLI.Title, e.CLI.Program, e.CLI.Install)
}

// Find returns the file that a launch with these options would run, or the
// error that it would give for lack of one.
func (c CLI) Find(options Options, host Host) (string, error) {
	l := c.prepare(options, host, Link{})
	if c.Program == "" {
		command, err := l.shellCommand()
		return command.Path, err
	}
	program, err := l.executable()
	if err != nil {
		program, err = l.starter()
	}
	return program.path, err
}

// starter is the CLI's program, or the shell that runs the user's function for it. It also reads what wraps the CLI.
func (l *Launch) starter() (Executable, error) {
	program, err := l.executable()
	if err == nil {
		l.wrapper = l.readWrapper(program)
	}
	if function, ok := l.function(); ok {
		if shell, found := l.shellOf(function); found {
			l.wrapper += wrapper("\n" + function.Bodies)
			return l.through(function, shell), nil
		}
	}
	return program, err
}

func (l *Launch) executable() (Executable, error) {
	if program, ok := l.aliased(); ok {
		return program, nil
	}
	locate := l.CLI.Locate
	if locate == nil {
		locate = func(l *Launch) (Executable, bool) { return l.named(l.CLI.Program) }
	}
	program, ok := locate(l)
	if !ok {
		return Executable{}, &MissingError{l.CLI}
	}
	return program, nil
}

// named finds a program as a shell would: by its path, or else on PATH.
func (l *Launch) named(name string) (Executable, bool) {
	if !strings.Contains(name, "/") && (!l.Host.Windows() || !strings.Contains(name, `\`)) {
		return l.OnPath(name)
	}
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		return l.InstalledAt(l.Home(), rest)
	}
	if !l.Host.isAbs(name) {
		return l.InstalledAt(l.Dir, name)
	}
	path, ok := l.Host.withExtension(name)
	return Executable{path: path, name: path}, ok
}

// OnPath searches the terminal's PATH, not Quay's, so that a workspace's own
// PATH can point at another copy.
func (l *Launch) OnPath(name string) (Executable, bool) {
	path, ok := l.Host.Find(name, l.Env.Get("PATH"))
	return Executable{path: path, name: l.withExe(name)}, ok
}

func (l *Launch) withExe(name string) string {
	if l.Host.Windows() && !hasExtension(name, ".exe") && !hasExtension(name, ".cmd") {
		return name + ".exe"
	}
	return name
}

func (l *Launch) InstalledAt(dir string, names ...string) (Executable, bool) {
	if !l.Host.isAbs(dir) {
		return Executable{}, false
	}
	path, ok := l.Host.withExtension(l.Host.join(dir, names...))
	return Executable{path: path, name: path}, ok
}

func (l *Launch) Home() string {
	if l.Host.Windows() {
		return l.Env.Get("USERPROFILE")
	}
	return l.Env.Get("HOME")
}

func (l *Launch) LocalAppData() string {
	if l.Host.Windows() {
		return l.Env.Get("LOCALAPPDATA")
	}
	return ""
}
