// Package bench times the built program from outside. docs/performance.md has the figures and their methods.
package bench
