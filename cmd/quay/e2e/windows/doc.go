// Package windows tests quay.exe from outside, as package e2e does on Linux. The folder that
// QUAY_TEST_PROGRAMS names holds quay.exe and standin.exe; `make test-windows` sees to that.
package windows
