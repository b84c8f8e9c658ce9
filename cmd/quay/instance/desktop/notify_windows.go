package desktop

import (
	"context"
	"encoding/xml"
	"errors"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"

	"quay/panels/attention"
)

// toastScript never holds the text, which may be an agent's. That rules out beeep, which does not escape
// it, and when Windows refuses the result puts it in a PowerShell string, where $(...) runs.
const toastScript = `$ErrorActionPreference = 'Stop'; ` +
	`$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]; ` +
	`$document = [Windows.Data.Xml.Dom.XmlDocument, Windows.Data.Xml.Dom.XmlDocument, ContentType = WindowsRuntime]::new(); ` +
	`$document.LoadXml($env:QUAY_TOAST); ` +
	`$toast = [Windows.UI.Notifications.ToastNotification, Windows.UI.Notifications, ContentType = WindowsRuntime]::new($document); ` +
	`$manager::CreateToastNotifier('Quay').Show($toast)`

type service struct{}

func (service) notify(note attention.Notification, _ func(string)) {
	ctx, cancel := context.WithTimeout(context.Background(), 30*time.Second)
	defer cancel()
	system, err := windows.GetSystemDirectory()
	if err = errors.Join(err, registerSender()); err == nil {
		shell := exec.CommandContext(ctx, filepath.Join(system, `WindowsPowerShell\v1.0\powershell.exe`), "-NoProfile", "-NonInteractive", "-Command", toastScript)
		shell.Env, shell.Dir = append(os.Environ(), "QUAY_TOAST="+toastDocument(note.Title, note.Body)), system
		shell.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
		err = shell.Run()
	}
	if err != nil {
		slog.Debug("no desktop notification", "error", err)
	}
}

// registerSender tells Windows of the name, without which it shows nothing.
func registerSender() error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, `Software\Classes\AppUserModelId\Quay`, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return key.SetStringValue("DisplayName", "Quay")
}

func toastDocument(title, body string) string {
	type binding struct {
		Template string   `xml:"template,attr"`
		Texts    []string `xml:"text"`
	}
	document, _ := xml.Marshal(struct { // Strings always marshal.
		XMLName xml.Name `xml:"toast"`
		Binding binding  `xml:"visual>binding"`
	}{Binding: binding{"ToastGeneric", []string{title, body}}})
	return string(document)
}
