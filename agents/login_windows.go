package agents

import "time"

func readLoginShell([]string, time.Duration) ([]string, error) { return nil, nil }
