package instance

import (
	"context"

	"quay/bridge/control"
)

// VersionVerb asks the running Quay, which after an upgrade is older than this program.
const VersionVerb = control.Verb[control.None, string]("version")

func (q *instance) tellVersion(context.Context, control.None) (string, error) { return q.version, nil }

// KeeperVerb fails if the running Quay's keeper does not answer.
const KeeperVerb = control.Verb[control.None, control.None]("keeper")

func (q *instance) pingKeeper(context.Context, control.None) (control.None, error) {
	return control.None{}, q.keeper.Ping()
}
