package opencode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"quay/agents/status"
)

// Version 2's screen chooses the model of a new conversation itself. It asks its server for the settings and for the
// list of models at once, and takes a prompt as soon as it has the list. While the settings are late, or name a model
// that the list lacks, it uses another, which is by default one that OpenCode's maker hosts. No state of the server
// rules that out. So the agent is ready only once the screen names a model that the user configured.

const (
	// otherModelLimit is how long another model may show before the user is told. Messages are held after that too.
	otherModelLimit = 10 * time.Second
	// unreadableLimit keeps a later version, whose screen or server Quay cannot read, from starting for good.
	unreadableLimit = 30 * time.Second
	// loadingLimit is how long the server may be busy with its plugins before the user is told.
	loadingLimit = 2 * time.Minute
)

type modelRef struct{ ProviderID, ID string }

func (m modelRef) String() string { return m.ProviderID + "/" + m.ID }

type listedModel struct {
	modelRef
	Name string
}

// modelChoice is what the server says of models. Its answers also hold API keys, which are not decoded.
type modelChoice struct {
	listed []listedModel
	// configured are the first agent's own model and then that of the settings. With none, any model will do.
	configured []modelRef
}

func (s version2) modelChoice(ctx context.Context) (choice modelChoice, err error) {
	if choice.listed, err = get[[]listedModel](ctx, s, "/model"); err != nil {
		return choice, err
	}
	type agent struct {
		Mode   string
		Hidden bool
		Model  modelRef
	}
	all, err := get[[]agent](ctx, s, "/agent")
	if err != nil {
		return choice, err
	}
	if first := slices.IndexFunc(all, func(a agent) bool { return a.Mode != "subagent" && !a.Hidden }); first >= 0 && all[first].Model.ID != "" {
		choice.configured = append(choice.configured, all[first].Model)
	}
	var documents []struct {
		Info struct {
			Model struct{ ProviderID, Model string }
		}
	}
	err = s.call(ctx, http.MethodGet, "/api/config", "", &documents)
	for _, document := range slices.Backward(documents) {
		if model := document.Info.Model; model.Model != "" {
			choice.configured = append(choice.configured, modelRef{model.ProviderID, model.Model})
			break
		}
	}
	return choice, err
}

// shown is the name of the model in the last row of the input box, as in "Build · Big Model Maker · high", or "".
// One name can begin another, so the longest counts. A narrow box cuts it short with an ellipsis, and
// what is left tells nothing if it fits the models of several providers.
func (c modelChoice) shown(rows []string) (name string, configured bool) {
	var footer string
	for _, row := range rows {
		if _, inBox, found := strings.Cut(row, "┃"); found {
			footer = inBox
		}
	}
	for label := range strings.SplitSeq(footer, " · ") {
		label = strings.TrimSpace(label)
		start, cut := strings.CutSuffix(label, "…")
		providers := map[string]bool{}
		for _, model := range c.listed {
			match := model.Name
			if cut && strings.HasPrefix(model.Name, start) {
				match, providers[model.ProviderID] = label, true
			} else if !strings.HasPrefix(label+" ", model.Name+" ") {
				continue
			}
			if len(match) > len(name) {
				name, configured = match, false
			}
			configured = configured || match == name && (c.configured == nil || slices.Contains(c.configured, model.modelRef))
		}
		if configured && len(providers) > 1 && c.configured != nil {
			return "", false
		}
	}
	return name, configured
}

// lacksConfigured reports whether the screen has only other models to choose from.
func (c modelChoice) lacksConfigured() bool {
	return c.configured != nil && !slices.ContainsFunc(c.listed, func(m listedModel) bool { return slices.Contains(c.configured, m.modelRef) })
}

// awaitConfiguredModel returns once the screen may be given a prompt, or the user has given it one.
func (d *driver) awaitConfiguredModel(ctx context.Context, ask func(context.Context) (modelChoice, error)) {
	var choice modelChoice
	var asked time.Time
	// other stays set, as a dialog may come to cover the model's name.
	var other, prompted bool
	first := time.Now()
	for began := first; !prompted && ctx.Err() == nil; time.Sleep(retryPause) {
		// A provider may list its models late. The longer the wait, the less often the server is asked.
		if time.Since(asked) > time.Since(began)/2 {
			switch answer, err := ask(ctx); {
			case errors.Is(err, errUnavailable) || errors.Is(err, context.DeadlineExceeded):
				began = time.Now() // Its plugins are still loading.
			case err == nil && len(answer.listed) == 0 && answer.configured == nil:
				return
			case err == nil:
				choice = answer
			}
			asked = time.Now()
		}
		name, configured := choice.shown(d.panel.Screen())
		if other = other || name != "" || choice.lacksConfigured(); configured {
			return
		} else if !other && time.Since(began) > unreadableLimit {
			d.panel.Notice("Quay cannot read which model " + d.panel.Name() + " uses, and sends its messages all the same.")
			return
		}
		d.panel.Update(func(t *status.Tracker) {
			if prompted = t.State().Turns > 0; other && !prompted && time.Since(began) > otherModelLimit {
				t.Fail(fmt.Sprintf("OpenCode would use another model than %s. Correct that name or its key, or type a first prompt in its terminal.", cmp.Or(choice.configured...)))
			} else if !other && !prompted && time.Since(first) > loadingLimit {
				t.Fail("OpenCode has not finished loading its plugins. Check them, or type a first prompt in its terminal.")
			}
		})
	}
}
