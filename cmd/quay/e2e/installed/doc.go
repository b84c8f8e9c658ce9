// Package installed tests Quay as its packages install it, in a Debian that has nothing else.
// `make test-package` prepares both; without it the tests are skipped.
package installed
