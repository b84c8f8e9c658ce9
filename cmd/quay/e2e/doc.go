// Package e2e tests the built program from outside. docs/contributing/testing.md describes how.
package e2e
