package chrome

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// unaskedSchemes are those that Chrome hands to another program on this computer
// without asking, even for a script or a redirect. DevTools cannot pause such a load.
const unaskedSchemes = `["mailto:*","news:*","snews:*"]`

// restoreLastSession is the start-up choice under which session cookies outlive
// the last window. The flag of that name covers only Chrome's exit.
const restoreLastSession = "1"

// setPreferences sets that choice and blocks those schemes, which no flag does.
func setPreferences(profile string) error {
	path := filepath.Join(profile, "Default", "Preferences")
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// Chrome too starts afresh from a file that it cannot parse.
	preferences := members(data)
	policy, session := members(preferences["policy"]), members(preferences["session"])
	if string(policy["url_blocklist"]) == unaskedSchemes && string(session["restore_on_startup"]) == restoreLastSession {
		return nil
	}
	policy["url_blocklist"] = json.RawMessage(unaskedSchemes)
	preferences["policy"], _ = json.Marshal(policy)
	session["restore_on_startup"] = json.RawMessage(restoreLastSession)
	preferences["session"], _ = json.Marshal(session)
	data, _ = json.Marshal(preferences) // Every part has been parsed as JSON.
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(data))
}

// members returns those of a JSON object, and none for anything else.
func members(object []byte) (found map[string]json.RawMessage) {
	if json.Unmarshal(object, &found) != nil || found == nil {
		return map[string]json.RawMessage{}
	}
	return found
}
