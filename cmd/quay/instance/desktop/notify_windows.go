package desktop

import (
	"context"
	"encoding/xml"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"time"

	"git.sr.ht/~jackmordaunt/go-toast/wintoast"
	"golang.org/x/sys/windows"

	"quay/panels/attention"
)

// toastScript never holds the text, which may be an agent's. That rules out the fallbacks of beeep
// and wintoast, which put it in a PowerShell string, where $(...) runs.
const toastScript = `$ErrorActionPreference = 'Stop'; ` +
	`$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]; ` +
	`$document = [Windows.Data.Xml.Dom.XmlDocument, Windows.Data.Xml.Dom.XmlDocument, ContentType = WindowsRuntime]::new(); ` +
	`$document.LoadXml($env:QUAY_TOAST); ` +
	`$toast = [Windows.UI.Notifications.ToastNotification, Windows.UI.Notifications, ContentType = WindowsRuntime]::new($document); ` +
	`$manager::CreateToastNotifier('Quay').Show($toast)`

// activator is Quay's own class id, by which Windows finds the running process that is to be told of a click.
const activator = "{6B1F0C52-3D7A-4E19-9C84-5A2E7D40B9F3}"

type service struct{ listening sync.Once }

func (s *service) notify(note attention.Notification, onClick func(string)) {
	s.listening.Do(func() {
		wintoast.SetActivationCallback(func(_, panel string, _ []wintoast.UserData) { go onClick(panel) })
	})
	document := toastDocument(note)
	err := wintoast.SetAppData(wintoast.AppData{AppID: "Quay", GUID: activator}) // Without the name, Windows shows nothing.
	if err == nil && wintoast.Push(document) != nil {
		err = showByScript(document)
	}
	if err != nil {
		slog.Debug("no desktop notification", "error", err)
	}
}

// showByScript shows a toast whose click leads nowhere.
func showByScript(document string) error {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return err
	}
	shell := exec.CommandContext(ctx, filepath.Join(system, `WindowsPowerShell\v1.0\powershell.exe`), "-NoProfile", "-NonInteractive", "-Command", toastScript)
	shell.Env, shell.Dir = append(os.Environ(), "QUAY_TOAST="+document), system
	shell.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	return shell.Run()
}

func toastDocument(note attention.Notification) string {
	type binding struct {
		Template string   `xml:"template,attr"`
		Texts    []string `xml:"text"`
	}
	document, _ := xml.Marshal(struct { // Strings always marshal.
		XMLName xml.Name `xml:"toast"`
		Launch  string   `xml:"launch,attr"`
		Binding binding  `xml:"visual>binding"`
	}{Launch: note.Panel, Binding: binding{"ToastGeneric", []string{note.Title, note.Body}}})
	return string(document)
}
