package rig

import "encoding/json"

// OrderState is an order as machina_get_work_order gives it.
type OrderState struct {
	State, Title, Worktree, Branch string
	Verdict                        struct {
		Delivery        int
		Summary, Output string
	} `json:"last_verdict"`
}

func WaitOrder(q *Quay, asker *Agent, id, state string) (o OrderState) {
	q.Wait(id+" to be "+state, func() bool {
		_ = json.Unmarshal([]byte(asker.Call("machina_get_work_order", OrderArgs{"work_order_id": id}).Text), &o) // A refusal is no JSON, and the wait goes on.
		return o.State == state
	})
	return o
}

// OrderArgs are a tool's arguments, lists and numbers among them.
type OrderArgs map[string]any

// Admit presses the keys that admit the first waiting order, with any edits between them.
func Admit(w *Window, edits ...string) {
	w.Key(append(append([]string{"ctrl+alt+shift+k"}, edits...), "ctrl+Return")...)
}
