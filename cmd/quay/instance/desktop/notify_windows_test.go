package desktop

import "testing"

func TestAnAgentsTextStaysTextInAToast(t *testing.T) {
	got := toastDocument("a & b", "]]></text>$(calc)\x00")
	want := `<toast><visual><binding template="ToastGeneric"><text>a &amp; b</text><text>]]&gt;&lt;/text&gt;$(calc)` + "\uFFFD</text></binding></visual></toast>"
	if got != want {
		t.Errorf("the toast is %s", got)
	}
}
