package agents

import (
	"bytes"
	"cmp"
	"encoding/json"
	"path"
	"slices"

	"go.yaml.in/yaml/v3"

	"quay/agents/status"
)

// openCodeSettings is what Quay needs of opencode.json, or of the head of an agent's Markdown file.
type openCodeSettings struct {
	Permission   openCodeRules
	DefaultAgent string `json:"default_agent"`
	Agent        map[string]struct{ Permission openCodeRules }
}

// openCodeRules are those that apply to every shell command, in the order written. The last one wins.
type openCodeRules []openCodeRule

type openCodeRule struct{ tools, action string }

// UnmarshalJSON goes through YAML, whose nodes keep their order.
func (r *openCodeRules) UnmarshalJSON(data []byte) error {
	var line bytes.Buffer
	if err := json.Compact(&line, data); err != nil {
		return err
	}
	return yaml.Unmarshal(line.Bytes(), r)
}

// UnmarshalYAML takes one action, or a table by tool of actions or of tables by command.
func (r *openCodeRules) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		r.merge(openCodeRule{"*", node.Value})
	}
	for i := 0; i+1 < len(node.Content); i += 2 {
		tools, action := node.Content[i].Value, node.Content[i+1].Value
		if byCommand := map[string]string{}; node.Content[i+1].Decode(&byCommand) == nil {
			action = byCommand["*"]
		}
		if applies, _ := path.Match(tools, "bash"); applies && action != "" {
			r.merge(openCodeRule{tools, action})
		}
	}
	return nil
}

// merge leaves a rule that an earlier file had in its place, as OpenCode does.
func (r *openCodeRules) merge(rules ...openCodeRule) {
	for _, rule := range rules {
		if at := slices.IndexFunc(*r, func(old openCodeRule) bool { return old.tools == rule.tools }); at >= 0 {
			(*r)[at] = rule
		} else {
			*r = append(*r, rule)
		}
	}
}

func openCodeApprovals(l *launch) status.Approvals {
	user := l.under(l.ownFolder("XDG_CONFIG_HOME", ".config"), "opencode")
	files := []string{l.under(user, "config.json"), l.under(user, "opencode.json"), l.under(user, "opencode.jsonc"), l.folder(l.env.get("OPENCODE_CONFIG"))}
	var folders []string
	if !isYes(l.env.get("OPENCODE_DISABLE_PROJECT_CONFIG")) {
		files, folders = append(files, l.inProject(l.Dir, "opencode.json", "opencode.jsonc")...), l.inProject(l.Dir, ".opencode")
	}
	folders = append(folders, l.under(l.home(), ".opencode"), l.ownFolder("OPENCODE_CONFIG_DIR", ".opencode"))
	for _, folder := range folders {
		files = append(files, l.under(folder, "opencode.json"), l.under(folder, "opencode.jsonc"))
	}
	var settings openCodeSettings
	byAgent := map[string]openCodeRules{}
	add := func(data []byte) {
		decodeJSON(data, &settings)
		for name, agent := range settings.Agent {
			rules := byAgent[name]
			rules.merge(agent.Permission...)
			byAgent[name] = rules
		}
		clear(settings.Agent)
	}
	for _, file := range files {
		add(l.readOwn(file))
	}
	add([]byte(l.env.get("OPENCODE_CONFIG_CONTENT")))
	decodeJSON([]byte(l.env.get("OPENCODE_PERMISSION")), &settings.Permission)

	f := l.flags()
	name := cmp.Or(f.value("--agent"), settings.DefaultAgent, "build")
	agent := openCodeSettings{Permission: byAgent[name]}
	for _, folder := range slices.Concat([]string{user}, folders) {
		l.readYAML(&agent, l.under(folder, "agent/"+name+".md"), l.under(folder, "agents/"+name+".md"))
	}
	// With no rule, OpenCode runs commands without asking.
	rules := slices.Concat(openCodeRules{{"*", "allow"}}, settings.Permission, agent.Permission)
	return status.Approvals{
		ByMode: f.on("--auto", "--yolo", "--dangerously-skip-permissions", "--dangerouslySkipPermissions"),
		ByRule: rules[len(rules)-1].action == "allow",
	}
}
