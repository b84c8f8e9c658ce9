// Package installed tests Quay as its packages install it, in a Debian that has nothing else.
// `make test-package` prepares both; without it only the install script is tested.
package installed
