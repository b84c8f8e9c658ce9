package agentfiles_test

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"strings"
	"testing"

	"quay/panels/panelstest"
)

func TestAPictureLastsAsLongAsItsAgentsPanel(t *testing.T) {
	w := panelstest.Open(t)
	var picture bytes.Buffer
	panelstest.Check(t, png.Encode(&picture, image.NewGray(image.Rect(0, 0, 2, 2))))
	send := func(to *panelstest.Agent) (path string) {
		panelstest.Must(w.User.Pictures.Send(t.Context(), to.ID, "Look.", picture.Bytes()))(t)
		prompt := strings.TrimSpace(to.Prompt())
		return prompt[strings.LastIndexAny(prompt, "\r\n")+1:]
	}
	leaves, stays := w.Agent("leaves"), w.Agent("stays")
	gone, kept := send(leaves), send(stays)
	panelstest.Must(os.Stat(gone))(t)
	_, err := w.User.Pictures.Send(t.Context(), stays.ID, "Look.", []byte("#!/bin/sh"))
	panelstest.Refused(t, err, "is a PNG")

	panelstest.Check(t, w.User.Panels.Close(leaves.ID))
	w.Wait("the closed agent's picture to go", func() bool {
		_, err := os.Stat(gone)
		return err != nil
	})
	if saved, _ := os.ReadFile(kept); !bytes.Equal(saved, picture.Bytes()) {
		t.Errorf("the other agent's picture, %s, is %q", kept, saved)
	}
}
