// Package tour goes through the whole window as a user would, and saves a screenshot of each view and dialog.
package tour
