package panels

import (
	"testing"

	"quay/panels/attention"
	"quay/panels/settings"
)

func TestANotificationHoldsNoSecret(t *testing.T) {
	shown := ""
	folders := settings.FoldersUnder(t.TempDir())
	w := Open(Config{Folders: folders, Settings: settings.Open(folders.Config), Environment: []string{"SHELL=/bin/sh"}, Notify: func(title, body string) { shown = title + ": " + body }})
	w.masker.Learn(map[string]string{"SHOP_PASSWORD": "walnutgrove"})
	w.notify(attention.Notification{Title: "walnutgrove needs you", Body: "Run mysql -pZq7vK2mXp9Lw"})
	if want := "[masked] needs you: Run mysql -p[masked]"; shown != want {
		t.Errorf("the notification is %q", shown)
	}
}
