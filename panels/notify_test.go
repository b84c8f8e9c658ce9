package panels

import (
	"testing"

	"quay/panels/attention"
	"quay/panels/settings"
)

func TestANotificationHoldsNoSecret(t *testing.T) {
	shown := make(chan string, 1)
	folders := settings.FoldersUnder(t.TempDir())
	w := Open(Config{Folders: folders, Settings: settings.Open(folders.Config), Environment: []string{"SHELL=/bin/sh"}, Notify: func(n attention.Notification) { shown <- n.Title + ": " + n.Body }})
	w.masker.Learn(map[string]string{"SHOP_PASSWORD": "walnutgrove"})
	w.notifyHere(attention.Notification{Title: "walnutgrove needs you", Body: "Run mysql -pZq7vK2mXp9Lw"})
	if got := <-shown; got != "[masked] needs you: Run mysql -p[masked]" {
		t.Errorf("the notification is %q", got)
	}
}
