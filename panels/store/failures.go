package store

import (
	"fmt"
	"log/slog"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"quay/panels/feed"
)

// retryPause is how soon a disk that was full is tried again, if nothing changes first.
const retryPause = 5 * time.Second

// FailureReporter returns a function for writes that fail. It tells the user at most once a
// minute, and has the feed's followers try again. What was on disk before is still there.
func FailureReporter(feed *feed.Feed) func(error) {
	var retrying atomic.Bool
	notices := rate.NewLimiter(rate.Every(time.Minute), 1)
	return func(err error) {
		if notices.Allow() {
			slog.Error("the workspace is not being saved", "error", err)
			feed.Notice(fmt.Sprintf("Quay cannot save its workspace (%v). Your agents go on, and what was saved before is kept.", err))
		}
		if !retrying.Swap(true) {
			time.AfterFunc(retryPause, func() {
				retrying.Store(false)
				feed.Changed()
			})
		}
	}
}
