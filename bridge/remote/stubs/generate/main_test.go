package main

import (
	"bytes"
	"os"
	"testing"
)

const apiDir = "../../../../panels/api"

func TestTheStubsAreUpToDate(t *testing.T) {
	want, err := generate(apiDir)
	if err != nil {
		t.Fatal(err)
	}
	if got, _ := os.ReadFile("../generated.go"); !bytes.Equal(bytes.ReplaceAll(got, []byte("\r"), nil), want) {
		t.Error("panels/api has changed, and hosts do not have the change. Run `go generate ./bridge/remote/stubs`.")
	}
}

func TestWhetherAMethodBlocksIsReadFromTheComments(t *testing.T) {
	declared, err := readDeclarations(apiDir)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		owner, name string
		blocks      bool
	}{
		{"Next", "Edit", true}, {"Projects", "Open", true}, {"Projects", "Reject", true},
		{"Projects", "Question", false}, {"Memory", "Revision", false}, {"Approvals", "Decide", false},
	} {
		if got := declared.method(c.owner, c.name).blocks; got != c.blocks {
			t.Errorf("%s.%s blocks: %v", c.owner, c.name, got)
		}
	}
}
