package desktop

import (
	"testing"

	"quay/panels/attention"
)

func TestAnAgentsTextStaysTextInAToast(t *testing.T) {
	got := toastDocument(attention.Notification{Title: "a & b", Body: "]]></text>$(calc)\x00", Panel: "term-1"})
	want := `<toast launch="term-1"><visual><binding template="ToastGeneric"><text>a &amp; b</text><text>]]&gt;&lt;/text&gt;$(calc)` + "\uFFFD</text></binding></visual></toast>"
	if got != want {
		t.Errorf("the toast is %s", got)
	}
}
