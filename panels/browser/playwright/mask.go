package playwright

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"
	"unicode/utf8"
)

// Mask passes the outcome of a call through mask, and with it the text files that the server has written since the last time.
func (s *Server) Mask(result Result, failure error, mask func(string) string) (Result, error) {
	if err := s.maskFiles(mask); err != nil {
		return Result{}, fmt.Errorf("Quay could not mask the secrets in the tool's files: %w.", err)
	}
	for i := range result.Content {
		result.Content[i].Text = mask(result.Content[i].Text)
	}
	if failure != nil {
		if masked := mask(failure.Error()); masked != failure.Error() {
			failure = errors.New(masked)
		}
	}
	return result, failure
}

// version tells one state of a file from the next.
type version struct {
	size     int64
	modified time.Time
}

func (s *Server) maskFiles(mask func(string) string) error {
	s.masking.Lock()
	defer s.masking.Unlock()
	return filepath.WalkDir(string(s.files), func(path string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		switch {
		case err != nil:
		case entry.IsDir() && s.isUpload(path):
			return filepath.SkipDir // The page is to get these as they are.
		case !entry.IsDir() && s.masked[path] != version{info.Size(), info.ModTime()}:
			if err = maskFile(path, mask); err == nil {
				s.masked[path] = version{info.Size(), info.ModTime()}
			}
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	})
}

func (s *Server) isUpload(dir string) bool {
	return filepath.Dir(dir) == string(s.files) && strings.HasPrefix(filepath.Base(dir), uploadPrefix)
}

func maskFile(path string, mask func(string) string) error {
	data, err := os.ReadFile(path)
	if err != nil || !utf8.Valid(data) {
		return err
	}
	if masked := mask(string(data)); masked != string(data) {
		return os.WriteFile(path, []byte(masked), 0o600)
	}
	return nil
}
