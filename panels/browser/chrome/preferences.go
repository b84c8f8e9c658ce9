package chrome

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

// unaskedSchemes are those that Chrome hands to another program on this computer
// without asking, even for a script or a redirect. DevTools cannot pause such a load.
const unaskedSchemes = `["mailto:*","news:*","snews:*"]`

// restoreLastSession is the start-up choice under which session cookies outlive
// the last window. The flag of that name covers only Chrome's exit.
const restoreLastSession = "1"

// neverPreload turns off prefetching. Going to a prefetched page makes no request,
// so a pin could not stop it.
const neverPreload = "2"

// undocked has DevTools fill its page, where it would leave room for the one that it inspects.
const undocked = `"\"undocked\""`

// setPreferences sets those choices and blocks those schemes, which no flag does.
func setPreferences(profile string) error {
	path := filepath.Join(profile, "Default", "Preferences")
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// Chrome too starts afresh from a file that it cannot parse.
	preferences := members(data)
	changed := false
	for name, value := range map[string]string{
		"policy.url_blocklist": unaskedSchemes, "session.restore_on_startup": restoreLastSession, "net.network_prediction_options": neverPreload,
		"devtools.preferences.currentDockState": undocked,
	} {
		changed = setMember(preferences, name, value) || changed
	}
	if !changed {
		return nil
	}
	data, _ = json.Marshal(preferences) // Every part has been parsed as JSON.
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomic.WriteFile(path, bytes.NewReader(data))
}

// setMember sets what a dotted name leads to, and reports whether that was a change.
func setMember(object map[string]json.RawMessage, name, value string) (changed bool) {
	first, rest, nested := strings.Cut(name, ".")
	if !nested {
		changed, object[first] = string(object[first]) != value, json.RawMessage(value)
		return changed
	}
	inner := members(object[first])
	changed = setMember(inner, rest, value)
	object[first], _ = json.Marshal(inner)
	return changed
}

// members returns those of a JSON object, and none for anything else.
func members(object []byte) (found map[string]json.RawMessage) {
	if json.Unmarshal(object, &found) != nil || found == nil {
		return map[string]json.RawMessage{}
	}
	return found
}
