package memory

import (
	"gioui.org/layout"

	"quay/ui/kit"
	"quay/ui/shell"
)

// historyOffer offers to take in the project's conversations that were held outside Quay.
type historyOffer struct {
	w     shell.Host
	count shell.Fetched[offerKey, int]
	// asking grows when they are to be counted again, which reads the start of every CLI's every file.
	asking int
	// adding is set while a run that began here goes on.
	adding bool
	button kit.Button
}

type offerKey struct {
	project string
	asking  int
}

func (o *historyOffer) key() offerKey { return offerKey{o.w.Project().ID, o.asking} }

func (o *historyOffer) update(gtx layout.Context) {
	o.count.Fresh(o.w, o.key(), func(key offerKey) (int, error) { return o.w.User().Memory.Outside(key.project) })
	if o.button.Clicked(gtx) {
		o.addOrStop()
	}
}

func (o *historyOffer) stands() bool { return o.adding || o.count.Key == o.key() && o.count.Value > 0 }

func (o *historyOffer) addOrStop() {
	cards, project := o.w.User().Memory, o.w.Project().ID
	if o.adding {
		o.w.Do("Stopping", func() error {
			cards.StopAdding()
			return nil
		})
		return
	}
	if o.adding = o.stands(); !o.adding {
		o.w.Kit().Toast("Quay has found no conversation to add.")
		return
	}
	var outcome string
	o.w.DoThen(func() error {
		added, err := cards.AddHistory(project)
		outcome = added.String()
		return err
	}, func(err error) {
		if o.adding, o.asking = false, o.asking+1; err != nil {
			o.w.Do("Adding conversations", func() error { return err })
		} else {
			o.w.Kit().Toast(outcome)
		}
	})
}

func (o *historyOffer) widget() layout.Widget {
	k, verb, tip := o.w.Kit(), "Add", "Add their prompts and answers to memory"
	if o.adding {
		verb, tip = "Stop", "Stop, and keep what has been added"
	}
	return kit.Row(8,
		kit.Grow(kit.Pad(2, 0, k.Label(kit.Counted(o.count.Value, "conversation")+" held outside Quay").Small().Wrap().Layout)),
		kit.Fit(k.Tip(&o.button, tip, kit.ShortcutWith("I"), k.Button(&o.button, verb))))
}
