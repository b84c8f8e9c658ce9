package status

import "testing"

func TestAToolCallInWords(t *testing.T) {
	for _, c := range [][3]string{
		{"Bash", `{"command":"make bench\necho done"}`, "Running make bench"},
		{"Edit", `{"file_path":"src/theme.css"}`, "Editing src/theme.css"},
		{"read", `{"filePath":"go.mod"}`, "Reading go.mod"},
		{"Bash", `{"command":7}`, "Using Bash"},
		{"memory_search", `{"query":"x"}`, "Using memory_search"},
		{"", ``, ""},
	} {
		tracker := NewTracker(true)
		if tracker.UseTool(c[0], []byte(c[1])); tracker.State().Doing != c[2] {
			t.Errorf("%s %s reads %q, want %q", c[0], c[1], tracker.State().Doing, c[2])
		}
	}
}
