// Package bench times the built program from outside. docs/contributing/performance.md has the figures and their methods.
package bench
