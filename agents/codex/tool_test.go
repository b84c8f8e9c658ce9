package codex

import (
	"testing"

	"quay/agents/status"
)

func TestTheToolInUseIsReadFromTheConversationsFile(t *testing.T) {
	r, tracker := new(record), status.NewTracker(true)
	tracker.Work()
	for _, step := range [][2]string{
		{`"type":"function_call","name":"exec_command","arguments":"{\"cmd\":\"make bench\"}","call_id":"1"`, "Running make bench"},
		{`"type":"custom_tool_call","call_id":"2","name":"apply_patch","input":"*** Begin Patch\n*** Update File: a.go\n@@"`, "Editing a.go"},
		{`"type":"custom_tool_call_output","call_id":"2","output":"done"`, "Running make bench"},
		{`"type":"function_call_output","call_id":"1","output":"ok"`, ""},
		{`"type":"custom_tool_call","call_id":"3","name":"exec","input":"await tools.exec_command({cmd: \"go test\", tty: false})"`, "Running go test"},
		{`"type":"function_call","name":"quay_list_agents","arguments":"{}","call_id":"4"`, "Using quay_list_agents"},
	} {
		r.Add([]byte(`{"type":"response_item","payload":{` + step[0] + "}}\n"))
		if r.showTool(tracker); tracker.State().Doing != step[1] {
			t.Errorf("after %s it is doing %q", step[0], tracker.State().Doing)
		}
	}
	r.Add([]byte(`{"type":"event_msg","payload":{"type":"turn_aborted"}}`))
	if r.showTool(tracker); tracker.State().Tool != "" {
		t.Errorf("an interrupted turn left %q", tracker.State().Tool)
	}
}
