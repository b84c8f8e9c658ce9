// Package e2e tests the built program from outside. docs/testing.md describes how.
package e2e
