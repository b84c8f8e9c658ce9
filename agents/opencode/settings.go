package opencode

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path"
	"slices"

	"go.yaml.in/yaml/v3"

	"quay/agents"
	"quay/agents/status"
)

// config is what Quay needs of opencode.json, or of the head of an agent's Markdown file.
type config struct {
	Permission shellRules
	// Permissions is how version 2 writes them. It reads the older form too.
	Permissions  []permissionRule
	DefaultAgent string `json:"default_agent"`
	Agent        map[string]struct{ Permission shellRules }
}

// shellRules are those that apply to every shell command, in the order written. The last one wins.
type shellRules []shellRule

type shellRule struct{ tools, action string }

// UnmarshalJSON goes through YAML, whose nodes keep their order.
func (r *shellRules) UnmarshalJSON(data []byte) error {
	var line bytes.Buffer
	if err := json.Compact(&line, data); err != nil {
		return err
	}
	return yaml.Unmarshal(line.Bytes(), r)
}

// UnmarshalYAML takes one action, or a table by tool of actions or of tables by command.
func (r *shellRules) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		r.merge(shellRule{"*", node.Value})
	}
	for i := 0; i+1 < len(node.Content); i += 2 {
		tools, action := node.Content[i].Value, node.Content[i+1].Value
		if byCommand := map[string]string{}; node.Content[i+1].Decode(&byCommand) == nil {
			action = byCommand["*"]
		}
		if applies, _ := path.Match(tools, "bash"); (applies || tools == "shell") && action != "" {
			r.merge(shellRule{tools, action})
		}
	}
	return nil
}

// merge leaves a rule that an earlier file had in its place, as OpenCode does.
func (r *shellRules) merge(rules ...shellRule) {
	for _, rule := range rules {
		if at := slices.IndexFunc(*r, func(old shellRule) bool { return old.tools == rule.tools }); at >= 0 {
			(*r)[at] = rule
		} else {
			*r = append(*r, rule)
		}
	}
}

func approvals(l *agents.Launch) status.Approvals {
	user := l.Under(l.OwnFolder("XDG_CONFIG_HOME", ".config"), "opencode")
	files := []string{l.Under(user, "config.json"), l.Under(user, "opencode.json"), l.Under(user, "opencode.jsonc"), l.Folder(l.Env.Get("OPENCODE_CONFIG"))}
	var folders []string
	if !agents.IsYes(l.Env.Get("OPENCODE_DISABLE_PROJECT_CONFIG")) {
		files, folders = append(files, l.InProject(l.Dir, "opencode.json", "opencode.jsonc")...), l.InProject(l.Dir, ".opencode")
	}
	folders = append(folders, l.Under(l.Home(), ".opencode"), l.OwnFolder("OPENCODE_CONFIG_DIR", ".opencode"))
	for _, folder := range folders {
		files = append(files, l.Under(folder, "opencode.json"), l.Under(folder, "opencode.jsonc"))
	}
	var settings config
	byAgent := map[string]shellRules{}
	add := func(data []byte) {
		agents.DecodeJSON(data, &settings)
		for name, agent := range settings.Agent {
			rules := byAgent[name]
			rules.merge(agent.Permission...)
			byAgent[name] = rules
		}
		for _, rule := range settings.Permissions {
			if applies, _ := path.Match(rule.Action, "shell"); applies && rule.Resource == "*" && l.Form == secondVersion {
				settings.Permission = append(settings.Permission, shellRule{rule.Action, rule.Effect})
			}
		}
		settings.Agent, settings.Permissions = nil, nil
	}
	for _, file := range files {
		add(l.ReadOwn(file))
	}
	add([]byte(l.Env.Get("OPENCODE_CONFIG_CONTENT")))
	if l.Form != secondVersion {
		agents.DecodeJSON([]byte(l.Env.Get("OPENCODE_PERMISSION")), &settings.Permission)
	}

	f := l.AllFlags()
	name := cmp.Or(f.Value("--agent"), settings.DefaultAgent, "build")
	agent := config{Permission: byAgent[name]}
	for _, folder := range slices.Concat([]string{user}, folders) {
		l.ReadYAML(&agent, l.Under(folder, "agent/"+name+".md"), l.Under(folder, "agents/"+name+".md"))
	}
	// With no rule, OpenCode runs commands without asking.
	rules := slices.Concat(shellRules{{"*", "allow"}}, settings.Permission, agent.Permission)
	return status.Approvals{
		ByMode: f.On("--auto", "--yolo", "--dangerously-skip-permissions", "--dangerouslySkipPermissions"),
		ByRule: rules[len(rules)-1].action == "allow",
	}
}
