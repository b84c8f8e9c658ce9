package agents

import "quay/agents/transcript"

// StoreFor is where the CLI keeps its conversations when it is started in dir with that environment.
// It is the zero Store for a CLI that has none.
func (c CLI) StoreFor(dir string, env []string) transcript.Store {
	if c.Resume.Store == nil {
		return transcript.Store{}
	}
	host := ThisHost(env, "", "")
	l := &Launch{CLI: c, Options: Options{Dir: dir}, Host: host, Env: newEnvironment(host, env)}
	l.setOwnVariables()
	return c.Resume.Store(l)
}
