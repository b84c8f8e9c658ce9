// Package winkeys patches Gio's keyboard on Windows, by seeing the window's messages first.
package winkeys
