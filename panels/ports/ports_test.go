package ports

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestLooksFollowOutputAndStopWhileTerminalsAreQuiet(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began, looks, output := make(chan time.Time, 1), make(chan struct{}, 1000), func() {}
		began <- time.Now()
		f := &Finder{changed: func() {}, look: func([]Program) map[string][]int {
			looks <- struct{}{}
			at := <-began
			if began <- at; time.Since(at) < 10*time.Second { // The server is slow, and prints nothing.
				return nil
			}
			return map[string][]int{"a": {8080, 4096, 3000, 8080}}
		}}
		alive, end := context.WithCancel(t.Context())
		f.Follow(alive, Program{Panel: "a", Hidden: 4096}, func(changed func()) func() {
			output = changed
			return func() {}
		})
		time.Sleep(time.Minute)
		settled := len(looks)
		if got := f.Of("a"); !slices.Equal(got, []int{3000, 8080}) {
			t.Errorf("the ports are %v", got)
		}
		if time.Sleep(time.Hour); len(looks) != settled {
			t.Errorf("a quiet hour took %d looks", len(looks)-settled)
		}
		for range 1000 {
			output()
			time.Sleep(10 * time.Millisecond)
		}
		if busy := len(looks) - settled; busy < 10 || busy > 20 {
			t.Errorf("ten seconds of output took %d looks", busy)
		}
		end()
		if synctest.Wait(); f.Of("a") != nil {
			t.Error("a program that has ended still has ports")
		}
	})
}
