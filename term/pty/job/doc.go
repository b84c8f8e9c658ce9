// Package job wraps Windows job objects. A process in a job takes all its descendants
// in with it, and none can leave.
package job
