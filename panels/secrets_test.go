package panels

import (
	"testing"

	"quay/panels/settings"
)

func TestANotificationHoldsNoSecret(t *testing.T) {
	shown := ""
	w := &Workspace{config: Config{Settings: settings.Open(t.TempDir()), Notify: func(title, body string) { shown = title + ": " + body }}}
	w.secrets.known.AddVariables(map[string]string{"SHOP_PASSWORD": "walnutgrove"})
	w.notify("walnutgrove needs you", "Run mysql -pZq7vK2mXp9Lw", func() bool { return true })
	if want := "[masked] needs you: Run mysql -p[masked]"; shown != want {
		t.Errorf("the notification is %q", shown)
	}
}
