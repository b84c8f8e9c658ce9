package remote

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	"quay/bridge/remote/link"
	"quay/bridge/remote/stubs"
	"quay/bridge/remote/wire"
	"quay/panels/paths"
)

// route implements stubs.Route for one field of a role.
type route struct {
	all         *Hosts
	role, field string
	methods     map[string]stubs.Method
}

// routeRole puts a route before each interface of the role that role points to.
func (all *Hosts) routeRole(name string, role any) {
	for field, value := range reflect.ValueOf(role).Elem().Fields() {
		if value.Kind() == reflect.Interface && !value.IsNil() {
			stubs.Wrap(value, &route{all, name, field.Name, stubs.Of(field.Type).Methods})
		}
	}
}

func (r *route) Active() bool { return r.all.any.Load() }

func (r *route) Call(name string, arguments, results []any) bool {
	c := call{r.role, r.field, name, r.methods[name], arguments, results}
	found := findClues(arguments, c.Parameters)
	h, err := r.destination(found)
	switch {
	case err != nil:
	case h == nil:
		return false
	case h.runOnPages(c, found):
		return true
	case c.Blocks || r.role == scriptRole:
		err = h.wait(c, found)
	case slices.ContainsFunc(results, func(result any) bool { _, isError := result.(*error); return !isError }):
		h.recall(c, found)
	default:
		err = h.post(c)
	}
	if !c.fail(err) && err != nil && len(results) == 0 {
		r.all.local.Feed.Notice(err.Error())
	}
	return true
}

var errOutdated = errors.New("That is from before its host's Quay restarted, so nothing was done.")

// destination is nil for this machine.
func (r *route) destination(found *clues) (to *host, err error) {
	all := r.all
	all.mu.Lock()
	defer all.mu.Unlock()
	names := found.hosts
	for _, run := range found.runs {
		if all.runs[run] == "" {
			return nil, errOutdated
		}
		names = append(names, all.runs[run])
	}
	for _, name := range names {
		if h := all.named(name); to != nil && h != nil && h != to {
			return nil, fmt.Errorf("That would mix the machines %s and %s, so nothing was done.", to.name, h.name)
		} else if h != nil {
			to = h
		}
	}
	if len(names) > 0 || found.local || r.role == scriptRole {
		return to, nil
	}
	shown, _ := paths.Host(all.local.View.State().Shown)
	return all.named(shown), nil
}

// wait makes a call, and returns once the snapshot shows what it did.
func (h *host) wait(c call, found *clues) error {
	all, conn := h.all, h.online()
	if conn == nil {
		return h.errOffline()
	} else if slices.ContainsFunc(found.runs, func(run int64) bool { return run != conn.marks.run }) {
		return errOutdated
	}
	asked := &wish{time.Now(), found.where, found.focus || c.name == "Show" || c.name == "Run"}
	all.mu.Lock()
	h.wishes = append(h.wishes, asked)
	all.mu.Unlock()
	defer func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		h.wishes = slices.DeleteFunc(h.wishes, func(other *wish) bool { return other == asked })
	}()
	ctx := c.context()
	conn.awaitPosted(ctx)
	h.visit(conn)
	answer, err := h.exchange(ctx, conn, c, c.request(outbound(conn.marks)))
	if err == nil {
		err = all.await(ctx, func() bool { return conn.serial >= answer.Serial || h.conn != conn })
	}
	if err != nil {
		return err
	}
	return c.take(answer, conn.marks)
}

func (h *host) exchange(ctx context.Context, conn *connection, c call, asked request) (reply, error) {
	answer, err := c.exchange(ctx, conn.Conn, asked, conn.marks)
	switch {
	case err == nil || ctx.Err() != nil || errors.As(err, new(callbackError)):
		return answer, err
	case errors.Is(err, wire.ErrMalformed):
		return answer, fmt.Errorf("The host %s failed: %w.", h.name, err)
	}
	lost := fmt.Errorf("The link to %s was lost before it answered, so this may or may not have been done.", h.name)
	if errors.Is(err, link.ErrLost) {
		return answer, linkDown{lost}
	}
	return answer, lost
}

// post makes a call that the frame loop cannot wait for. If it fails, a notice says so.
func (h *host) post(c call) error {
	conn := h.online()
	if conn == nil {
		return h.errOffline()
	}
	asked := c.request(outbound(conn.marks))
	select {
	case conn.posted <- func() {
		if answer, err := h.exchange(context.Background(), conn, c, asked); err != nil {
			h.all.local.Feed.Notice(err.Error())
		} else if err := answer.Failure.Err(conn.marks); err != nil {
			h.notice(err.Error())
		}
	}:
		return nil
	default:
		return h.errOffline()
	}
}

// awaitPosted keeps a call from overtaking those that were posted before it.
func (conn *connection) awaitPosted(ctx context.Context) {
	reached, posted := make(chan struct{}), conn.posted
	for {
		select {
		case posted <- func() { close(reached) }:
			posted = nil
		case <-reached:
			return
		case <-conn.Done():
			return
		case <-ctx.Done():
			return
		}
	}
}

// answer is the last that a host gave to a question of the frame loop's about one place.
type answer struct {
	results []any
	// asked and serial say what was last asked, and at which report.
	asked    [][]byte
	serial   uint64
	fetching bool
}

type answerKey struct{ field, method, place string }

const (
	maxAnswers = 4096
	// answerPause spaces the asking, while a host changes all the time.
	answerPause = 150 * time.Millisecond
)

// recall gives the frame loop the last answer at once, or zeros at first. If that may be out of date it asks
// again in the background, and the new one comes with a change of the snapshot.
func (h *host) recall(c call, found *clues) {
	all, key := h.all, answerKey{c.field, c.name, found.place}
	all.mu.Lock()
	defer all.mu.Unlock()
	if len(h.answers) > maxAnswers {
		clear(h.answers)
	}
	if h.answers[key] == nil {
		h.answers[key] = &answer{}
	}
	last, conn := h.answers[key], h.conn
	for i, result := range last.results {
		reflect.ValueOf(c.results[i]).Elem().Set(reflect.ValueOf(result).Elem())
	}
	if conn == nil || last.fetching {
		return
	}
	asked := c.request(outbound(conn.marks))
	if last.serial == conn.serial && reflect.DeepEqual(last.asked, asked.Arguments) {
		return
	}
	last.asked, last.serial, last.fetching = asked.Arguments, conn.serial, true
	fresh := c
	fresh.results = nil
	for _, result := range c.results {
		fresh.results = append(fresh.results, reflect.New(reflect.TypeOf(result).Elem()).Interface())
	}
	go func() {
		if reply, err := h.exchange(context.Background(), conn, c, asked); err == nil {
			fresh.fail(fresh.take(reply, conn.marks))
			all.update(func() { last.results = fresh.results })
		}
		time.Sleep(answerPause)
		all.update(func() { last.fetching = false })
	}()
}
